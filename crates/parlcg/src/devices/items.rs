//! Drawing from a key's items.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use parlcg_core::internal::merged;

use super::list::Devices;
use crate::cpu::Cpu;
use crate::request::{Items, advance};
use crate::stream::{AnyDistribution, Mapping, values_in};
use crate::varying::Varying;
use crate::{Distribution, Integer, Key, Merge, Pcg64Dxsm, Result, Value, ValueType};

impl Devices {
    /// Fills `out` with a row for each of `items` in turn: its next draws of `distribution`.
    ///
    /// # Errors
    /// If `out` does not divide into equal rows, the ids are on a GPU, or a device fails. The items
    /// have then not moved on, but `out` may be partly written.
    pub fn draw<D: Distribution>(
        &self,
        items: &mut Items,
        distribution: &D,
        out: &mut [D::Value],
    ) -> Result<()> {
        self.draw_rows(items, &Mapping::of(distribution), cast_slice_mut(out))
    }

    /// Fills `out` with a row for each of `items`: the first elements of its next
    /// [`Permutation`](crate::Permutation) of `n`, or all of them.
    ///
    /// # Errors
    /// As for [`Devices::draw`], and if a row is longer than `n` or an element would not fit `T`.
    pub fn permute<T: Integer>(&self, items: &mut Items, n: u64, out: &mut [T]) -> Result<()> {
        self.draw_bytes(items, &AnyDistribution::permutation(n), T::TYPE, cast_slice_mut(out))
    }

    /// [`Devices::draw`], for a distribution and type that are chosen at run time.
    ///
    /// # Errors
    /// Also if the distribution has no such values or refuses its parameters, or if `out` is not
    /// aligned for the values or ends within one.
    pub fn draw_bytes(
        &self,
        items: &mut Items,
        distribution: &AnyDistribution,
        value_type: ValueType,
        out: &mut [u8],
    ) -> Result<()> {
        self.draw_rows(items, &distribution.mapping(value_type)?, out)
    }

    /// [`Devices::draw`], with parameters for each value of `out`.
    ///
    /// # Errors
    /// As for that, and for [`Devices::fill_varying`].
    pub fn draw_varying<T: Value>(
        &self,
        items: &mut Items,
        distribution: &Varying,
        out: &mut [T],
    ) -> Result<()> {
        let count = out.len();
        items.advance_varying((distribution, T::TYPE), count, |it| {
            self.write(it, cast_slice_mut(out))
        })
    }

    fn draw_rows(&self, items: &mut Items, mapping: &Mapping, out: &mut [u8]) -> Result<()> {
        let count = values_in(out, mapping.profile().value_type)?;
        advance(items, mapping, None, count, |request| self.write(request, out))
    }
}

impl Cpu {
    /// Runs `body` for each of `ids`, with that item of `key`, on all threads.
    ///
    /// Each thread has a total, and they are merged. So the result has the same bits for any number
    /// of threads. An item may draw as much as it likes.
    ///
    /// ```
    /// use parlcg::{Cpu, Exponential, Key, Sum, prelude::*};
    ///
    /// let flights = Key::new(1).child("flights");
    /// let distance = |cpu: Cpu| {
    ///     cpu.simulate_items(flights, 0..10_000, |_id, mut rng, total: &mut Sum| {
    ///         *total += rng.draw(&Exponential::<f64>::standard());
    ///     })
    /// };
    /// assert_eq!(distance(Cpu::new())?.value(), distance(Cpu::new().with_threads(7)?)?.value());
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `ids` runs backwards.
    pub fn simulate_items<Total: Merge + Default + Send>(
        &self,
        key: Key,
        ids: Range<u64>,
        body: impl Fn(u64, Pcg64Dxsm, &mut Total) + Sync,
    ) -> Result<Total> {
        let work = |total: &mut Total, ids: Range<u64>| {
            ids.for_each(|id| body(id, key.item(id), total));
            Ok(())
        };
        Ok(merged(&Devices::from(*self).split(ids, |_| Ok(Total::default()), work)?))
    }
}
