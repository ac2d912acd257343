//! Functions of arrays in host memory, and directions. The CPU does them, since a copy to a GPU would
//! take longer.

use bytemuck::cast_slice_mut;

use super::list::Devices;
use super::part::{Grain, Part};
use crate::draw::Destination;
use crate::formula::{Formula, draw_directions};
use crate::request::Items;
use crate::stream::values_in;
use crate::{Float, Result, ValueType};

/// The bytes of uniform values that a core makes in the time of one result, and of one part.
const COST: usize = 16;
const PART: usize = 2 << 20;

impl Devices {
    /// Fills `out` with a row for each of `items`: its next [directions](crate::Draw::direction). It
    /// needs 8 bytes of working memory for each of their steps. [`Items::rows_of`] counts directions
    /// here, and not their components.
    ///
    /// # Errors
    /// As for [`Devices::draw`], and if `N` is not 2 or 3.
    pub fn draw_directions<F: Float, const N: usize>(
        &self,
        items: &mut Items,
        out: &mut [[F; N]],
    ) -> Result<()> {
        let out = cast_slice_mut(out.as_flattened_mut());
        draw_directions(items, (N, F::TYPE), Destination::Host(self, out))
    }

    pub(crate) fn compute(&self, formula: &Formula, of: ValueType, out: &mut [u8]) -> Result<()> {
        let width = match formula {
            Formula::Function(_, arguments) => {
                let mut arrays = arguments.iter().filter_map(|it| it.array());
                arrays.try_for_each(|it| it.check_on_host("the arguments")).map(|()| 1)?
            }
            Formula::Directions(dimensions, words) => {
                words.check_on_host("the words").map(|()| *dimensions)?
            }
        };
        let (count, grain) =
            (values_in(out, of)? / width, Grain::of_bytes(COST * width, PART, PART));
        Self::from(self.cpu).for_each_part(Part::writing(count, out), grain, &|_, part| {
            match of {
                ValueType::F32 => {
                    self.cpu.compute::<f32>(formula, part.items.start, cast_slice_mut(part.out))
                }
                _ => self.cpu.compute::<f64>(formula, part.items.start, cast_slice_mut(part.out)),
            }
            Ok(())
        })
    }
}
