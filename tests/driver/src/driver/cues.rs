//! Bringing about the faults of the setup.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use super::gpu::Gpu;
use super::{Code, SETUP, Status};
use crate::{Cue, Event};

/// The pieces of queued work that have begun and ended, on all GPUs.
static BEGUN: AtomicUsize = AtomicUsize::new(0);
static ENDED: AtomicUsize = AtomicUsize::new(0);

pub fn before_call() -> Status {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let cue = Cue::Refuse { call: CALLS.fetch_add(1, Ordering::Relaxed) };
    fail_on(cue, Code::Unknown)
}

pub fn before_kernel(gpu: &Gpu) -> Status {
    let (gpu, kernel) = (gpu.ordinal, gpu.kernels_run.fetch_add(1, Ordering::Relaxed));
    let stall = Cue::Stall { gpu, kernel };
    if SETUP.cues.contains(&stall) {
        wait_for_quiet();
        Event::Cued(stall).record();
    }
    fail_on(Cue::Crash { gpu, kernel }, Code::IllegalAddress)
}

fn fail_on(cue: Cue, code: Code) -> Status {
    if SETUP.cues.contains(&cue) {
        Event::Cued(cue).record();
        return Err(code);
    }
    Ok(())
}

pub fn while_busy(work: impl FnOnce() -> Status) -> Status {
    BEGUN.fetch_add(1, Ordering::Relaxed);
    let status = work();
    ENDED.fetch_add(1, Ordering::Relaxed);
    status
}

/// Returns once no work but the caller's has run for a while.
fn wait_for_quiet() {
    loop {
        let ended = ENDED.load(Ordering::Relaxed);
        std::thread::sleep(Duration::from_millis(500));
        if BEGUN.load(Ordering::Relaxed) == ended + 1 {
            return;
        }
    }
}

/// Spoils any of `values`, each of `size` bytes, that `gpu` is to get wrong.
pub fn corrupt(gpu: &Gpu, values: &mut [u8], size: usize) {
    static PENDING: LazyLock<Mutex<Vec<Cue>>> = LazyLock::new(|| SETUP.cues.clone().into());
    PENDING.lock().unwrap().retain(|&cue| {
        let Cue::Corrupt { gpu: faulty, bits, once } = cue else { return false };
        let right = &u128::from(bits).to_le_bytes()[..size];
        let found = values.chunks_exact_mut(size).find(|it| faulty == gpu.ordinal && *it == right);
        let Some(value) = found else { return true };
        value[0] ^= 1;
        Event::Cued(cue).record();
        !once
    });
}
