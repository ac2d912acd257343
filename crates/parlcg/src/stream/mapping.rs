//! All that the back ends need to turn words into values.

use std::sync::Arc;

use parlcg_core::internal::{AnySampler, Network, Plain, Profile, Sampler, SamplerOf, Unit};
use parlcg_core::with_sampler;

use crate::Distribution;

/// A sampler, and its table if it has one.
#[derive(Clone)]
pub struct Mapping {
    pub sampler: AnySampler,
    pub table: Option<Arc<[u64]>>,
}

impl Mapping {
    pub fn of<D: Distribution>(distribution: &D) -> Self {
        let table = D::Sampler::table(distribution);
        Self {
            sampler: AnySampler::of(distribution),
            table: (!table.is_empty()).then(|| table.into()),
        }
    }

    #[inline]
    pub fn profile(&self) -> &'static Profile {
        self.sampler.profile()
    }

    #[inline]
    pub fn context(&self, unit: Unit) -> Plain<'_> {
        Plain(unit, self.table.as_deref().unwrap_or_default())
    }

    /// The network, if this is a permutation.
    pub fn network(&self) -> Option<Network> {
        with_sampler!(self.sampler, it => { it }.network().copied())
    }

    /// If this is a permutation, gives it its key.
    pub fn set_key(&mut self, words: impl FnOnce() -> u128) {
        if let Some(network) = with_sampler!(&mut self.sampler, it => it.network()) {
            *network = network.keyed(words());
        }
    }
}

impl From<AnySampler> for Mapping {
    fn from(sampler: AnySampler) -> Self {
        Self { sampler, table: None }
    }
}
