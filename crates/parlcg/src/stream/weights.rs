//! The table behind a weighted choice.

use std::sync::Arc;

use parlcg_core::internal::{table_len, write_table};

use crate::{Categorical, Integer, Result};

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
pub struct Weights(pub(super) Arc<[u64]>);

impl Weights {
    /// This takes time and 24 bytes for each weight.
    ///
    /// # Errors
    /// If a weight is negative or not finite, none is above 0, or there are more than 2^30.
    pub fn new(weights: &[f64]) -> Result<Self> {
        let mut table = vec![0; table_len(weights.len())?];
        write_table(weights, &mut table)?;
        Ok(Self(table.into()))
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
