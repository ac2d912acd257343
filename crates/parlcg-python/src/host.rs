//! Filling host memory, which arrives as bytes, while other Python threads run.

use std::sync::{Mutex, mpsc};

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use parlcg::{Cpu, Ids, Items};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::exception;
use crate::key::Draws;
use crate::values::Values;

pub enum HostIds<'py> {
    /// The first, the step and the count.
    Range(u64, i128, u64),
    Listed(PyReadonlyArray1<'py, u64>),
}

/// By hand, because the derived one makes an exception for each variant that it passes over.
impl<'py> FromPyObject<'_, 'py> for HostIds<'py> {
    type Error = PyErr;

    fn extract(ids: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if ids.is_exact_instance_of::<PyTuple>() {
            return ids.extract().map(|(first, step, count)| Self::Range(first, step, count));
        }
        Ok(Self::Listed(ids.extract()?))
    }
}

impl HostIds<'_> {
    pub fn read(&self) -> PyResult<Ids<'_>> {
        match self {
            &Self::Range(first, step, count) => Ids::stepped(first, step, count).map_err(exception),
            Self::Listed(list) => Ok(list.as_slice()?.into()),
        }
    }
}

/// The devices that share a job.
#[pyclass(frozen, module = "parlcg._native")]
pub struct Devices {
    pub devices: parlcg::Devices,
    warnings: Mutex<mpsc::Receiver<String>>,
}

impl Devices {
    /// Does `job` while other Python threads run, and then warns of each GPU that it lost.
    pub fn run(
        &self,
        py: Python<'_>,
        job: impl FnOnce(&parlcg::Devices) -> parlcg::Result<()> + Send,
    ) -> PyResult<()> {
        let outcome = py.detach(|| job(&self.devices));
        let warnings = Vec::from_iter(self.warnings.lock().expect("nothing panics").try_iter());
        for warning in warnings {
            py.import("parlcg._warn")?.call_method1("warn", (warning,))?;
        }
        outcome.map_err(exception)
    }
}

#[pymethods]
impl Devices {
    #[new]
    fn new(
        py: Python<'_>,
        text: &str,
        threads: Option<usize>,
        failover: Option<bool>,
    ) -> PyResult<Self> {
        let cpu = threads.map_or(Ok(Cpu::new()), |threads| Cpu::new().with_threads(threads));
        let cpu = cpu.map_err(exception)?;
        let devices: parlcg::Devices = py.detach(|| text.parse()).map_err(exception)?;
        let (warn, warnings) = mpsc::channel();
        let devices = devices.with_cpu(cpu).on_warning(move |it| _ = warn.send(it.to_owned()));
        let devices = failover.into_iter().fold(devices, parlcg::Devices::with_failover);
        Ok(Self { devices, warnings: warnings.into() })
    }

    fn note(&self) -> Option<&str> {
        self.devices.note()
    }

    fn fill(&self, values: &Values, first: u128, mut out: PyReadwriteArray1<u8>) -> PyResult<()> {
        let (py, out) = (out.py(), out.as_slice_mut()?);
        self.run(py, |it| it.fill_bytes(&values.0, first, out))
    }

    fn gather(
        &self,
        values: &Values,
        first: u128,
        ids: PyReadonlyArray1<u64>,
        width: usize,
        mut out: PyReadwriteArray1<u8>,
    ) -> PyResult<()> {
        let (py, ids, out) = (out.py(), ids.as_slice()?, out.as_slice_mut()?);
        self.run(py, |it| it.gather_bytes(&values.0.strided(first, 1)?, ids, width, out))
    }

    /// Writes a row for each item: what it draws after `steps_taken` steps.
    fn draw(
        &self,
        draws: &Draws,
        ids: HostIds,
        steps_taken: u64,
        mut out: PyReadwriteArray1<u8>,
    ) -> PyResult<()> {
        let (py, out) = (out.py(), out.as_slice_mut()?);
        let mut items = Items::resume(draws.key, ids.read()?, steps_taken);
        self.run(py, |it| it.draw_bytes(&mut items, &draws.distribution, draws.value_type, out))
    }
}

/// Gives each of `starts` an equal share of `out`: every `stride`-th value from `first + start` on.
#[pyfunction]
pub fn fill_lines(
    values: &Values,
    first: u128,
    starts: PyReadonlyArray1<u64>,
    stride: u128,
    mut out: PyReadwriteArray1<u8>,
) -> PyResult<()> {
    let (py, starts, out) = (out.py(), starts.as_slice()?, out.as_slice_mut()?);
    let mut lines = starts.iter().zip(out.chunks_mut(out.len() / starts.len()));
    let cpu = Cpu::new();
    py.detach(|| {
        lines.try_for_each(|(&start, line)| {
            cpu.fill_bytes(&values.0.strided(first + u128::from(start), stride)?, 0, line)
        })
    })
    .map_err(exception)
}
