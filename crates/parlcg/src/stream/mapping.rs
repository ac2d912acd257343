//! All that the back ends need to turn words into values.

use std::sync::Arc;

use parlcg_core::internal::{AnySampler, Network, Plain, Profile, Row, Sampler, SamplerOf, Unit};
use parlcg_core::with_sampler;

use crate::{Distribution, Error, ValueType};

/// A sampler, and its table if it has one.
#[derive(Clone)]
pub struct Mapping {
    pub(crate) sampler: AnySampler,
    pub(crate) table: Option<Table>,
}

/// The table of a weighted choice.
#[derive(Clone)]
pub enum Table {
    Host(Arc<Vec<u64>>),
    /// The address of one that only the GPU which made it uses.
    Gpu(u64),
}

impl Mapping {
    pub(crate) fn of<D: Distribution>(distribution: &D) -> Self {
        let table = D::Sampler::table(distribution);
        Self {
            sampler: AnySampler::of(distribution),
            table: (!table.is_empty()).then(|| Table::Host(table.to_vec().into())),
        }
    }

    #[inline]
    pub(crate) fn profile(&self) -> &'static Profile {
        self.sampler.profile()
    }

    #[inline]
    pub(crate) fn context(&self, unit: Unit) -> Plain<'_> {
        Plain(unit, if let Some(Table::Host(words)) = &self.table { words } else { &[] })
    }

    /// The network, if this is a permutation.
    pub(crate) fn network(&self) -> Option<Network> {
        with_sampler!(self.sampler, it => { it }.network().copied())
    }

    /// If this is a permutation, gives it its key.
    pub(crate) fn set_key(&mut self, words: impl FnOnce() -> u128) {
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

pub fn no_such_values(row: Row, name: &str, value_type: ValueType) -> Error {
    let mut types: Vec<_> = row.value_types().iter().map(|it| it.name()).collect();
    types.sort_unstable();
    Error::parameter(format!("{name} gives {}, not {value_type}", types.join(" or ")))
}
