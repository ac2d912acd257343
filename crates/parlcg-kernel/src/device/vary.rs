//! The entry points for values with parameters of their own: one for each sampler.

use parlcg_core::for_each_parametric;
use parlcg_core::internal::{Parametric, Unit};

use super::items::start;
use super::memory::{prefetch, report};
use super::normal::{DeviceContext, stage};
use super::sorting::by_method;
use super::{thread, threads};
use crate::items::leapt;
use crate::{
    Constants, Drawn, ItemWords, MOST_PARAMETERS, NormalTable, Rows, Vary, WordSource, drawn_word,
};

/// Writes the values whose parameters are sound, and lowers the `u64` at `error_index` to the position
/// of any other.
#[inline(always)]
unsafe fn vary<S: Parametric>(
    job: Vary,
    arrays: [u64; MOST_PARAMETERS],
    normal: NormalTable,
    items: ItemWords,
    [stored, out, error_index]: [u64; 3],
) {
    let Constants { path, staging, checks, words, .. } = Constants::in_ptx();
    let (job, is_from) = (Vary { signature: path, ..job }, |it: WordSource| words == it as u32);
    let (rows, mut refused) = (Rows::<S::Word>::new(items.zero, 1), u64::MAX);
    // SAFETY: this is the start of the kernel. The host passes arrays, words and room for each value.
    unsafe {
        let address = |parameter: usize, position: u64| {
            arrays[parameter] + position * if job.arguments[parameter].is_f32 { 4 } else { 8 }
        };
        // Reads an element, and starts to bring in that at `later`.
        let element = |parameter: usize, position: u64, later: Option<u64>| {
            later.inspect(|&later| prefetch(address(parameter, later)));
            match job.arguments[parameter].is_f32 {
                true => f64::from((address(parameter, position) as *const f32).read()).to_bits(),
                false => (address(parameter, position) as *const u64).read(),
            }
        };
        let staged = stage(&normal, staging);
        let context = DeviceContext { normal, table: 0, staged, staging, unit: Unit::Truncated };
        let context = Drawn { context, is_stored: is_from(WordSource::Stored) };
        // A sampler that was moved out of a `Result` would be kept in local memory.
        macro_rules! if_sound {
            ($position:ident, $later:expr, $sampler:ident => $body:expr, else $otherwise:expr) => {{
                let own = |it: usize| {
                    if job.arguments[it].is_array { element(it, $position, $later) } else { 0 }
                };
                let elements = [own(0), own(1), own(2), own(3)];
                if checks == 1 && job.sampler::<S>(|it| elements[it]).is_err() {
                    $otherwise
                } else {
                    let $sampler = job.sampler::<S>(|it| elements[it]).unwrap_unchecked();
                    $body
                }
            }};
        }
        macro_rules! make {
            ($position:ident, $later:expr, $state:expr) => {
                if_sound!($position, $later, sampler => {
                    let word = match is_from(WordSource::Stored) {
                        true => drawn_word((stored as *const S::Word).add($position as usize).read()),
                        false => rows.word($state),
                    };
                    (out as *mut S::Value).add($position as usize).write(sampler.sample(word, &context));
                }, else refused = refused.min($position))
            };
        }
        let mut position = u64::from(thread());
        let later = |position| Some(position + u64::from(threads())).filter(|&it| it < job.count);
        if is_from(WordSource::Nothing) {
            while position < job.count {
                if_sound!(position, later(position), _sampler => (), else refused = refused.min(position));
                position += u64::from(threads());
            }
        } else if S::HAS_TWO_METHODS {
            const { assert!(!(S::HAS_TWO_METHODS && S::READS_NORMALS), "both need shared memory") };
            by_method(
                job.count,
                #[inline(always)]
                |position| if_sound!(position, None, it => it.takes_second_method(), else false),
                #[inline(always)]
                |position| {
                    make!(position, None, start((&items.zero, &items.list), None, position, None))
                },
            );
        } else {
            let mut state = 0;
            while position < job.count {
                let later = later(position);
                if is_from(WordSource::Range) && position >= threads().into() {
                    state = leapt(&items.leap, state);
                } else if is_from(WordSource::Range) || is_from(WordSource::Items) {
                    state = start((&items.zero, &items.list), None, position, later);
                }
                make!(position, later, state);
                position += u64::from(threads());
            }
        }
        report(error_index, (refused != u64::MAX).then_some(refused));
    }
}

macro_rules! export {
    ($variant:ident, $sampler:ty) => {
        const _: () = {
            #[unsafe(export_name = concat!("vary_", stringify!($variant)))]
            unsafe extern "ptx-kernel" fn entry(
                job: Vary,
                arrays: [u64; MOST_PARAMETERS],
                normal: NormalTable,
                items: ItemWords,
                addresses: [u64; 3],
            ) {
                // SAFETY: the host vouches for the arguments.
                unsafe { vary::<$sampler>(job, arrays, normal, items, addresses) }
            }
        };
    };
}
for_each_parametric!(export);
