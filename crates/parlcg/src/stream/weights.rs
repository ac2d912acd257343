//! The table behind a weighted choice.

use std::sync::Arc;

use bytemuck::cast_slice;
use parlcg_core::internal::{AnySampler, Row, Search, table_len, write_table};

use super::mapping::{Mapping, Table, no_such_values};
use crate::{Categorical, Integer, Result, ValueType};

/// Weights that are ready to choose by. They need not add up to 1.
///
/// ```
/// use parlcg::{Pcg64Dxsm, Weights, prelude::*};
///
/// let reactions = Weights::new(&[0.2, 0.0, 3.5])?;
/// let which: u32 = Pcg64Dxsm::seed_from_u64(1).draw(&reactions.categorical());
/// assert!(which == 0 || which == 2);
/// # Ok::<(), parlcg::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Weights(pub(super) Arc<Vec<u64>>);

impl Weights {
    /// This takes time and 12 bytes for each weight, and up to 32 KiB more.
    ///
    /// # Errors
    /// If a weight is negative or not finite, none is above 0, there are more than 2^30, or memory is
    /// short.
    pub fn new(weights: &[f64]) -> Result<Self> {
        let mut table = WeightTable::new(weights.len(), u64::MAX)?;
        table.weights().copy_from_slice(cast_slice(weights));
        table.finish()
    }

    /// The distribution of their positions.
    pub fn categorical<T: Integer>(&self) -> Categorical<'_, T> {
        Categorical::from_table(&self.0)
    }

    /// What a kernel needs for [`Categorical::from_table`].
    pub fn table(&self) -> &[u64] {
        &self.0
    }
}

/// The memory of a table, into which the weights are written first.
pub struct WeightTable {
    words: Vec<u64>,
    count: usize,
}

impl WeightTable {
    /// For `count` weights, and at most `draws` values.
    pub fn new(count: usize, draws: u64) -> Result<Self> {
        let len = table_len(count, draws)?;
        let words = crate::memory::zeroed(len)?;
        Ok(Self { words, count })
    }

    /// Where their bits go, as `f64`.
    pub fn weights(&mut self) -> &mut [u64] {
        &mut self.words[..self.count]
    }

    /// The choice among them.
    pub fn mapping(self, value_type: ValueType) -> Result<Mapping> {
        let sizes = (self.count, self.words.len());
        weighted(Table::Host(self.finish()?.0), sizes, value_type)
    }

    fn finish(mut self) -> Result<Weights> {
        write_table(&mut self.words, self.count)?;
        Ok(Weights(self.words.into()))
    }
}

/// The choice by a `table` of `len` entries, made from `count` weights.
pub fn weighted(table: Table, (count, len): (usize, usize), of: ValueType) -> Result<Mapping> {
    let sampler = match of {
        ValueType::I64 => AnySampler::CategoricalI64(Search::new(count, len)),
        ValueType::I32 => AnySampler::CategoricalI32(Search::new(count, len)),
        ValueType::U64 => AnySampler::CategoricalU64(Search::new(count, len)),
        ValueType::U32 => AnySampler::CategoricalU32(Search::new(count, len)),
        _ => return Err(no_such_values(Row::Categorical, "categorical", of)),
    };
    Ok(Mapping { sampler, table: Some(table) })
}
