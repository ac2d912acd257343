//! Bringing about the faults of the setup.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use super::gpu::{GPUS, Gpu};
use super::{Code, SETUP, Status, demand};
use crate::{Cue, Event};

/// The code of the call at which a GPU dies.
pub const FATAL: Code = Code::Unknown;

/// The pieces of queued work that have begun and ended, on all GPUs.
static BEGUN: AtomicUsize = AtomicUsize::new(0);
static ENDED: AtomicUsize = AtomicUsize::new(0);

pub fn before_call() -> Status {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let call = CALLS.fetch_add(1, Ordering::Relaxed);
    fail_on(Cue::Refuse { call }, Code::Newer).and(fail_on(Cue::Die { call }, FATAL))
}

pub fn before_start(gpu: &Gpu) -> Status {
    fail_on(Cue::Exclude { gpu: gpu.ordinal }, Code::DeviceUnavailable)
}

/// The bytes of `gpu` that other processes leave.
pub fn available_memory(gpu: &Gpu) -> usize {
    let left = |cue: &Cue| match *cue {
        Cue::Crowd { gpu: crowded, free } if crowded == gpu.ordinal => Some(free),
        _ => None,
    };
    SETUP.cues.iter().find_map(left).unwrap_or(SETUP.memory)
}

pub fn while_compiling() -> Status {
    static MODULES: AtomicUsize = AtomicUsize::new(0);
    let (cue, launches) =
        (Cue::Dawdle { module: MODULES.fetch_add(1, Ordering::Relaxed) }, launches());
    if SETUP.cues.contains(&cue) {
        Event::Cued(cue).record();
        let started = Instant::now();
        while self::launches() == launches {
            demand!(started.elapsed().as_secs() < 60, "no launch came during a compilation");
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    Ok(())
}

fn launches() -> usize {
    GPUS.iter().map(|gpu| gpu.kernels_queued.load(Ordering::Relaxed)).sum()
}

/// Ends a kernel that has made too many `values` for a watchdog, on as many `multiprocessors`.
pub fn watch(values: u64, multiprocessors: usize) -> Status {
    let is_long = SETUP.has_watchdog && values > (multiprocessors as u64) << 20;
    if is_long { Err(Code::LaunchTimeout) } else { Ok(()) }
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
