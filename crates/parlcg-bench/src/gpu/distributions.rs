//! Fills of device memory from any distribution, in values a second.

use anyhow::Result;
use parlcg::{Stream, Value, ValueType};

use super::Rig;
use super::curand::{Curand, MODES, Output};
use crate::timing::seconds;

const VALUES: usize = 1 << 27;

pub struct Fills(Rig);

impl Fills {
    pub fn new() -> Result<Self> {
        Rig::new(VALUES * size_of::<u64>()).map(Self)
    }

    pub fn gpu_name(&self) -> &str {
        self.0.gpu.name()
    }

    pub fn rate<T: Value>(&self, stream: &Stream<T>) -> Result<f64> {
        let rate = self.rate_of(|rig| rig.fill(stream, 0, VALUES))?;
        self.0.check(stream, 0, VALUES)?;
        Ok(rate)
    }

    /// The rate of cuRAND's fastest mode.
    pub fn curand_rate(&self, output: Output, value_type: ValueType) -> Result<f64> {
        let bytes = VALUES * value_type.size();
        MODES.into_iter().try_fold(0.0, |best, mode| {
            let curand = Curand::new(mode)?;
            let rate = self.rate_of(|rig| curand.fill(rig, output, bytes))?;
            self.0.check_written(bytes)?;
            Ok(rate.max(best))
        })
    }

    fn rate_of(&self, fill: impl Fn(&Rig) -> Result<()>) -> Result<f64> {
        self.0.spoil()?;
        Ok(VALUES as f64 / seconds(|| fill(&self.0).and_then(|()| self.0.wait()))?)
    }
}
