//! The joint between kernels and samplers.
//!
//! A kernel has gaps, and each sampler is compiled once, as a function. The host pastes that into
//! the gaps, since the driver would not inline a call. So the PTX grows with families plus
//! distributions, and not with their product. The two sides meet in registers with fixed names.

use core::arch::asm;

use parlcg_core::for_each_sampler;
use parlcg_core::internal::rejection::sample_or_defer;
use parlcg_core::internal::{AnySampler, Choice, Repr, Sampler, Word};

use super::normal::DeviceContext;
use crate::{Constants, Sampling};

/// The words and values of a sampler that rejects leave the high register free. These in it ask for a
/// try that may defer the value, and 1 in the answer says that it did.
const FIRST_TRY: u64 = 1;
const LATER_TRY: u64 = 2;

/// The bits of the value for `word`. `staged` comes from [`stage`](super::normal::stage).
///
/// # Safety
/// The kernel's first parameter must be a [`Sampling`], whose sampler the host pastes in.
#[inline(always)]
pub unsafe fn gap<W: Word, B: Word>(staged: u32, word: W) -> B {
    let word: u128 = word.into();
    let (low, high): (u64, u64);
    // SAFETY: a sampler only reads that parameter and the table, which do not change.
    unsafe {
        asm!(
            "{{ .reg .b32 staged; .reg .b64 low, high;",
            "mov.b32 staged, {}; mov.b64 low, {}; mov.b64 high, {};",
            "/*sampler*/",
            "mov.b64 {}, low; mov.b64 {}, high; }}",
            in(reg32) staged, in(reg64) word as u64, in(reg64) (word >> 64) as u64,
            lateout(reg64) low, lateout(reg64) high,
            options(pure, readonly, nostack),
        );
    }
    B::from_low(u128::from(high) << 64 | u128::from(low))
}

/// [`sample_or_defer`] in a gap. If that defers, this gives true and the word, and otherwise false and
/// the bits.
///
/// # Safety
/// As for [`gap`], and the sampler must be one that rejects.
#[inline(always)]
pub unsafe fn deferring_gap(staged: u32, word: u64, is_first: bool) -> (bool, u64) {
    let high = if is_first { FIRST_TRY } else { LATER_TRY };
    // SAFETY: by the contract.
    let answer: u128 = unsafe { gap(staged, u128::from(high) << 64 | u128::from(word)) };
    (answer >> 64 != 0, answer as u64)
}

/// Replaces the word in a gap's registers by its value. `own` finds the sampler.
#[inline(always)]
unsafe fn fill_gap<S: Sampler>(own: impl FnOnce(AnySampler) -> Option<S>) {
    let Constants { path, unit, staging, .. } = Constants::in_ptx();
    // SAFETY: this runs only within a gap, whose contract the host keeps.
    unsafe {
        let (staged, low, high): (u32, u64, u64);
        asm!(
            "mov.b32 {}, staged; mov.b64 {}, low; mov.b64 {}, high;",
            out(reg32) staged, out(reg64) low, out(reg64) high,
            options(nomem, nostack),
        );
        let Sampling { sampler, normal, table } = first_parameter();
        let sampler = own(sampler).unwrap_unchecked().with_path(path);
        let context =
            DeviceContext { normal, table, staged, staging, unit: Choice::from_tag(unit) };
        let word = Word::from_low(u128::from(high) << 64 | u128::from(low));
        let bits = |value: S::Value| value.to_word().into();
        let deferred = |word: u64| 1 << 64 | u128::from(word);
        let bits: u128 = if S::REJECTS && high != 0 {
            sample_or_defer(&sampler, low, high == FIRST_TRY, &context).map_or_else(deferred, bits)
        } else {
            bits(sampler.sample(word, &context))
        };
        asm!(
            "mov.b64 low, {}; mov.b64 high, {};",
            in(reg64) bits as u64, in(reg64) (bits >> 64) as u64,
            options(nomem, nostack),
        );
    }
}

/// The driver keeps what `ld.param` reads out of a loop. Through a pointer it would not.
#[inline(always)]
unsafe fn first_parameter() -> Sampling {
    let mut words = [0u64; size_of::<Sampling>() / size_of::<u64>()];
    // SAFETY: the caller vouches for the parameter, and this reads just its bytes.
    unsafe {
        let start: u64;
        asm!("mov.b64 {}, parameter_0;", out(reg64) start, options(pure, nomem, nostack));
        for (word, offset) in words.iter_mut().zip((0..).step_by(size_of::<u64>())) {
            asm!(
                "ld.param.b64 {}, [{}];",
                out(reg64) *word, in(reg64) start + offset,
                options(pure, nomem, nostack),
            );
        }
        core::mem::transmute(words)
    }
}

macro_rules! export {
    ($variant:ident) => {
        const _: () = {
            #[unsafe(export_name = stringify!($variant))]
            unsafe extern "C" fn sampler() {
                // SAFETY: nothing calls this; the host pastes it into gaps.
                unsafe {
                    fill_gap(|any| if let AnySampler::$variant(it) = any { Some(it) } else { None })
                }
            }
        };
    };
}
for_each_sampler!(export);
