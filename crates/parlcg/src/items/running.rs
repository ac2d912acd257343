//! A running generator for each of many items.

use parlcg_core::internal::ItemZero;
use parlcg_kernel::Rows;

use super::draws::Draws;
use super::ids::Ids;
use crate::error::require;
use crate::stream::Mapping;
use crate::{Error, Generator, Key, Result};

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
}

impl<'a> Items<'a> {
    /// The items `ids` of `key`, before their first draw.
    pub fn new(key: Key, ids: impl Into<Ids<'a>>) -> Self {
        Self::resume(key, ids, 0)
    }

    /// The items `ids` of `key`, where some that had [taken](Items::steps_taken) so many steps stood.
    pub fn resume(key: Key, ids: impl Into<Ids<'a>>, steps_taken: u64) -> Self {
        Self { key, ids: ids.into(), steps_taken }
    }

    /// The steps that each item has taken. With the key, this is a whole checkpoint.
    pub fn steps_taken(&self) -> u64 {
        self.steps_taken
    }

    pub(crate) fn check_rows(&self, count: usize) -> Result<()> {
        let (count, rows) = (count as u64, self.ids.0.count());
        require!(count.is_multiple_of(rows), "{count} values are no equal rows for {rows} items");
        Ok(())
    }

    /// Has `make` write `count` values, in a row for each item. Only if it succeeds do they move on.
    pub(crate) fn advance(
        &mut self,
        mapping: &Mapping,
        count: usize,
        make: impl FnOnce(&Draws) -> Result<()>,
    ) -> Result<()> {
        self.check_rows(count)?;
        let (ids, count) = (self.ids.0, count as u64);
        if count == 0 {
            return Ok(());
        }
        let width = count / ids.count();
        let steps = match mapping.network().map(|it| it.count()) {
            Some(n) => {
                require!(width <= n, "a permutation of {n} cannot fill a row of {width}");
                Some(Rows::<u128>::STEPS.into())
            }
            None => width.checked_mul(mapping.profile().word_bits.div_ceil(u64::BITS).into()),
        };
        let steps_taken = steps.and_then(|it| it.checked_add(self.steps_taken));
        let steps_taken =
            steps_taken.ok_or_else(|| Error::parameter("an item has only 2^64 - 1 steps"))?;
        let mut first = self.key.item(0);
        first.jump_steps(self.steps_taken.into());
        make(&Draws { zero: ItemZero::new(first), mapping, ids, width })?;
        self.steps_taken = steps_taken;
        Ok(())
    }
}
