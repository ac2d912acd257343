//! A running generator for each of many items.

use super::source::{Request, Source};
use crate::error::require;
use crate::items::Ids;
use crate::stream::Mapping;
use crate::varying::{Plan, Varying};
use crate::{Error, Key, Result, ValueType};

/// A running generator for each of some items of a key.
///
/// [`Devices::draw`](crate::Devices::draw) and [`Gpu::draw`](crate::Gpu::draw) give each item a row
/// of what [`Key::item`] would draw next, and move them all on. So no value is ever used twice.
///
/// ```
/// use parlcg::{Devices, Items, Key, Normal, prelude::*};
///
/// let (now, normal) = (Key::new(42).child("thermostat").child(25), Normal::<f64>::standard());
/// let mut atoms = Items::new(now, &[907, 4]);
/// let mut kicks = [0.0; 2 * 3];
/// Devices::default().draw(&mut atoms, &normal, &mut kicks)?;
/// assert_eq!(kicks[3], now.item(4).draw(&normal));
/// # Ok::<(), parlcg::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Items<'a> {
    key: Key,
    ids: Ids<'a>,
    steps_taken: u64,
    own_steps: Option<Ids<'a>>,
    /// The width that was stated for the next draw.
    width: Option<u64>,
}

/// The count of items that drew rows of an unknown width. No draw can follow it.
const UNKNOWN: u64 = u64::MAX;

impl<'a> Items<'a> {
    /// The items `ids` of `key`, before their first draw.
    pub fn new(key: Key, ids: impl Into<Ids<'a>>) -> Self {
        Self::resume(key, ids, 0)
    }

    /// The items `ids` of `key`, where some that had [taken](Items::steps_taken) so many steps stood.
    pub fn resume(key: Key, ids: impl Into<Ids<'a>>, steps_taken: u64) -> Self {
        Self { key, ids: ids.into(), steps_taken, own_steps: None, width: None }
    }

    /// Puts each item further on by its element of `steps`, which are given in any way that ids are.
    ///
    /// That serves items that go at their own pace: keep a count for each, draw for those that need a
    /// value, and add [`Items::steps_taken`] to their counts. A draw refuses a list of another length.
    /// A second call replaces the list.
    ///
    /// ```
    /// use parlcg::{Devices, Items, Key, Standard, prelude::*};
    ///
    /// let (now, ids, mut steps) = (Key::new(42).child(25), [907, 4], [0, 2]);
    /// let (mut cells, mut values) = (Items::new(now, &ids).ahead_by(&steps), [0u64; 2]);
    /// Devices::default().draw(&mut cells, &Standard::new(), &mut values)?;
    /// let taken = cells.steps_taken();
    /// steps.iter_mut().for_each(|it| *it += taken);
    ///
    /// assert_eq!(values[1], now.item(4).draw_array::<_, 3>(&Standard::<u64>::new())[2]);
    /// assert_eq!(steps, [1, 3]);
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    #[must_use]
    pub fn ahead_by(self, steps: impl Into<Ids<'a>>) -> Self {
        Self { own_steps: Some(steps.into()), ..self }
    }

    /// The steps that each item has taken, beyond any that it is [ahead by](Items::ahead_by). With the
    /// key, this is a whole checkpoint.
    ///
    /// It is `u64::MAX`, from which no item can draw, after a draw with no ids and no
    /// [stated width](Items::rows_of).
    pub fn steps_taken(&self) -> u64 {
        self.steps_taken
    }

    /// States that the next draw gives each item `width` values.
    ///
    /// Do so wherever there may be no ids, as on an MPI rank that has no particles just now. An empty
    /// output cannot show its width, so the count of steps could not keep up with the other ranks'.
    ///
    /// ```
    /// use parlcg::{Devices, Items, Key, Normal};
    ///
    /// let mut nobody = Items::new(Key::new(42), 0..0);
    /// Devices::default().draw(nobody.rows_of(3), &Normal::<f64>::standard(), &mut [])?;
    /// assert_eq!(nobody.steps_taken(), 3);
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    pub fn rows_of(&mut self, width: usize) -> &mut Self {
        self.width = Some(width as u64);
        self
    }

    /// [`advance`], with parameters for each of the values.
    pub(crate) fn advance_varying(
        &mut self,
        (distribution, value_type): (&Varying, ValueType),
        count: usize,
        draw: impl FnOnce(&Request) -> Result<u64>,
    ) -> Result<()> {
        let plan = Plan::new(distribution, value_type, count).inspect_err(|_| self.width = None)?;
        advance(self, &plan.words(), Some(&plan), count, draw)
    }

    /// The width of the rows that hold `count` values, if that can be known.
    fn take_width(&mut self, count: usize) -> Result<Option<u64>> {
        let (count, rows, stated) = (count as u64, self.ids.0.count(), self.width.take());
        if let Some(width) = stated {
            let agrees = rows.checked_mul(width) == Some(count);
            require!(agrees, "{count} values are not rows of {width} for {rows} items");
        }
        require!(count.is_multiple_of(rows), "{count} values are no equal rows for {rows} items");
        require!(
            count == 0 || self.steps_taken != UNKNOWN,
            "an item has only 2^64 - 1 steps, and these have taken them all, or lost count when they \
             drew with no ids: state the width of such a draw, by Items::rows_of in Rust, \
             parlcg_items_draw_rows in C, or width= in Fortran"
        );
        Ok(stated.or(count.checked_div(rows)))
    }
}

/// Has `draw` write `count` values, in a row for each of `items`. Only if it succeeds do they move on.
pub fn advance<E: From<Error>>(
    items: &mut Items,
    mapping: &Mapping,
    plan: Option<&Plan>,
    count: usize,
    draw: impl FnOnce(&Request) -> Result<u64, E>,
) -> Result<(), E> {
    let (width, Items { key, ids, steps_taken, own_steps, .. }) =
        (items.take_width(count)?, items.clone());
    let width = width.filter(|_| steps_taken != UNKNOWN);
    let source = Source::Items { mapping, key, ids, steps_taken, own_steps };
    let after = draw(&Request { source, width: width.unwrap_or(0), plan })?;
    items.steps_taken = if width.is_some() { after } else { UNKNOWN };
    Ok(())
}
