//! What the driver saw. It is a file of JSON lines, so that it outlives a crash.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::{Deserialize, Serialize};

use crate::Cue;

/// The variable that names the file.
pub const VARIABLE: &str = "STAND_IN_LOG";

/// Something that happened in the driver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Event {
    /// `cuInit` was called.
    Initialized,
    /// This GPU's context was started.
    Started(usize),
    /// A host `thread` queued a kernel on `gpu`.
    Launched { gpu: usize, thread: usize },
    /// One of these was made.
    Acquired(Resource),
    /// One of these was given back.
    Released(Resource),
    /// This fault took effect; for a stall, it ended, and for a compilation it began.
    Cued(Cue),
    /// The caller broke a rule.
    Misuse(String),
}

/// What a caller can leak.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Resource {
    DeviceMemory,
    PinnedMemory,
    Stream,
    Module,
}

impl Event {
    pub(crate) fn launched(gpu: usize) -> Self {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static THREAD: usize = THREADS.fetch_add(1, Ordering::Relaxed));
        Self::Launched { gpu, thread: THREAD.with(|it| *it) }
    }

    pub(crate) fn record(&self) {
        static FILE: LazyLock<File> =
            LazyLock::new(|| File::options().append(true).open(own_path()).unwrap());
        (&*FILE).write_all((serde_json::to_string(self).unwrap() + "\n").as_bytes()).unwrap();
    }
}

/// The events of one process, in order.
#[derive(Debug)]
pub struct Log(pub Vec<Event>);

impl Log {
    /// This process's events so far, within [`Setup::test`](crate::Setup::test).
    pub fn so_far() -> Self {
        Self::read(Path::new(&own_path()))
    }

    pub(crate) fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        Self(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
    }

    /// How often `event` happened.
    pub fn count(&self, event: &Event) -> usize {
        self.0.iter().filter(|&it| it == event).count()
    }

    /// How many of `resource` have not been given back.
    pub fn held(&self, resource: Resource) -> usize {
        self.count(&Event::Acquired(resource)) - self.count(&Event::Released(resource))
    }

    /// The GPUs whose contexts were started, in ascending order.
    pub fn started(&self) -> Vec<usize> {
        let gpu = |event: &Event| if let Event::Started(gpu) = *event { Some(gpu) } else { None };
        Vec::from_iter(self.0.iter().filter_map(gpu).collect::<BTreeSet<_>>())
    }

    /// For each host thread that launched kernels, the GPUs on which it did, in ascending order.
    pub fn gpus_by_thread(&self) -> Vec<Vec<usize>> {
        let mut threads = BTreeMap::<_, BTreeSet<_>>::new();
        for event in &self.0 {
            if let Event::Launched { gpu, thread } = *event {
                threads.entry(thread).or_default().insert(gpu);
            }
        }
        let mut gpus: Vec<_> = threads.into_values().map(Vec::from_iter).collect();
        gpus.sort();
        gpus
    }
}

fn own_path() -> String {
    std::env::var(VARIABLE).expect("the stand-in driver runs only under Setup::run")
}
