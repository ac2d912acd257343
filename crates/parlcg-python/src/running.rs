//! Items, and how a call moves them on.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parlcg::Key;
use parlcg::internal::{Mapping, Operator, Plan, Request, Source};
use parlcg_core::internal::key_to_bytes;
use pyo3::prelude::*;

use crate::audit::audited;
use crate::ids::{KeptIds, LentIds};
use crate::package::{ask, exception, require};

pub struct Running {
    pub key: Key,
    pub steps_taken: AtomicU64,
    /// How much further on each item is.
    pub own_steps: Option<Box<KeptIds>>,
    /// None of those is greater.
    pub most: u64,
    /// A lazy array's draw is audited when it is asked for, and not again for each block.
    pub is_audited: bool,
    pub operator: Option<Operator>,
    /// What does their calls, once they have been indexed.
    pub successor: OnceLock<Py<PyAny>>,
}

impl Running {
    pub fn new(key: Key, steps_taken: u64) -> Self {
        Self {
            key,
            steps_taken: steps_taken.into(),
            own_steps: None,
            most: 0,
            is_audited: true,
            operator: None,
            successor: OnceLock::new(),
        }
    }

    /// Gives `finish` the request for a row of `width` values of each item. Only if it succeeds have
    /// they moved on.
    pub fn advance<'py>(
        &self,
        py: Python<'py>,
        (kept, lent): (&KeptIds, [Option<&LentIds>; 2]),
        (mapping, plan, width): (&Mapping, Option<&Plan>, usize),
        finish: impl FnOnce(&Request) -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let [ids, own_steps] = lent.map(|it| it.map(LentIds::ids).transpose());
        let (ids, steps_taken) = (ids?.expect("items have ids"), self.steps_taken.load(Relaxed));
        let source =
            Source::Items { mapping, key: self.key, ids, steps_taken, own_steps: own_steps? };
        let request = Request { source, width: width as u64, plan };
        let after = request.steps_after().map_err(exception)?;
        require!(
            after.checked_add(self.most).is_some(),
            PyValueError,
            "an item has only 2^64 - 1 steps"
        );
        let record = || {
            let own_steps = self.own_steps.as_ref().map(|it| it.to_python(py)).transpose()?;
            let key = key_to_bytes(&self.key).to_vec();
            ask!(py, _audit.record_items, (key, kept.to_python(py)?, own_steps, steps_taken, after))
        };
        // They move on first, so that a thread that draws meanwhile gets other values.
        self.steps_taken.store(after, Relaxed);
        let done =
            if self.is_audited { audited(record, || finish(&request)) } else { finish(&request) };
        done.inspect_err(|_| {
            _ = self.steps_taken.compare_exchange(after, steps_taken, Relaxed, Relaxed)
        })
    }
}
