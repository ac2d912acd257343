//! The devices that fill host memory.

use std::cell::Cell;
use std::sync::{LazyLock, Mutex, mpsc};
use std::time::{Duration, Instant};

use parlcg::internal::{cpu_of, with_interrupt};
use parlcg::{Cpu, Error};
use pyo3::prelude::*;

use crate::package::{ask, exception, with_other_threads};

/// The devices that share a job.
#[pyclass(frozen, module = "parlcg._native")]
pub struct Devices {
    devices: parlcg::Devices,
    /// Only GPUs give any.
    warnings: Option<Mutex<mpsc::Receiver<String>>>,
}

/// Every core. Ctrl-C ends its jobs.
pub fn cpu() -> Cpu {
    with_interrupt(Cpu::new(), check_signals)
}

fn check_signals() -> parlcg::Result<()> {
    /// Looking needs the GIL, for which other threads may keep this one waiting.
    const INTERVAL: Duration = Duration::from_millis(50);
    thread_local!(static LAST: Cell<Instant> = Instant::now().into());
    if LAST.get().elapsed() < INTERVAL {
        return Ok(());
    }
    let outcome = Python::attach(|py| py.check_signals());
    LAST.set(Instant::now());
    outcome.map_err(Error::other)
}

impl Devices {
    /// Those of a call that names none.
    pub fn usual() -> &'static Self {
        static USUAL: LazyLock<Devices> =
            LazyLock::new(|| Devices { devices: cpu().into(), warnings: None });
        &USUAL
    }

    /// Does a `job` of so many `values`, and then warns of each GPU that it lost.
    pub fn run<T: Send>(
        &self,
        py: Python,
        values: usize,
        job: impl FnOnce(&parlcg::Devices) -> parlcg::Result<T> + Send,
    ) -> parlcg::Result<T> {
        let Some(warnings) = &self.warnings else {
            return with_other_threads(py, values, || job(&self.devices));
        };
        let outcome = py.detach(|| job(&self.devices));
        let warnings = Vec::from_iter(warnings.lock().expect("nothing panics").try_iter());
        for warning in warnings {
            ask!(py, _warn.warn, (warning,)).map_err(Error::other)?;
        }
        outcome
    }
}

#[pymethods]
impl Devices {
    #[new]
    fn new(
        py: Python,
        text: &str,
        threads: Option<usize>,
        failover: Option<bool>,
    ) -> PyResult<Self> {
        let cpu = threads.map_or(Ok(cpu()), |it| cpu().with_threads(it)).map_err(exception)?;
        let devices: parlcg::Devices = py.detach(|| text.parse()).map_err(exception)?;
        let (warn, warnings) = mpsc::channel();
        let devices = devices.with_cpu(cpu).on_warning(move |it| _ = warn.send(it.to_owned()));
        let devices = failover.into_iter().fold(devices, parlcg::Devices::with_failover);
        Ok(Self { devices, warnings: Some(warnings.into()) })
    }

    fn threads(&self) -> usize {
        cpu_of(&self.devices).threads()
    }

    fn note(&self) -> Option<&str> {
        self.devices.note()
    }
}
