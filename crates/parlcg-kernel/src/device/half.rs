//! Storing values as they are, or rounded to 16 bits.

use core::arch::asm;

use parlcg_core::internal::Word;

use super::entry::DeviceMemory;
use crate::{Constants, Half, Sink};

/// As [`DeviceMemory`], but for the [`Half`] of the kernel's constants, if they have one.
pub struct MaybeHalves<B>(pub *mut B);

/// Whether they have one.
#[inline(always)]
pub fn is_halved<B: Word>() -> bool {
    B::BITS == u32::BITS && Constants::in_ptx().half != 0
}

/// The nearest half to the `f32` with these bits, which is no NaN.
#[inline(always)]
fn rounded(bits: u32) -> u64 {
    if Constants::in_ptx().half == Half::Bf16 as u32 {
        return (bits.wrapping_add(0x7FFF + (bits >> 16 & 1)) >> 16).into();
    }
    let half: u16;
    // SAFETY: this sets a register.
    unsafe {
        asm!("cvt.rn.f16.f32 {}, {};", out(reg16) half, in(reg32) bits, options(pure, nomem, nostack))
    };
    half.into()
}

impl<B: Word> Sink<B> for MaybeHalves<B> {
    #[inline(always)]
    fn store_group(&mut self, position: u64, group: B::Group) {
        if !is_halved::<B>() {
            return DeviceMemory(self.0).store_group(position, group);
        }
        // SAFETY: a group has 16 bytes. The position is in range, and as well aligned as for that.
        unsafe {
            let [a, b, c, d] = core::mem::transmute_copy(&group);
            let halves = rounded(a) | rounded(b) << 16 | rounded(c) << 32 | rounded(d) << 48;
            self.0.cast::<u16>().add(position as usize).cast::<u64>().write(halves);
        }
    }

    #[inline(always)]
    fn store(&mut self, position: u64, value: B) {
        if !is_halved::<B>() {
            return DeviceMemory(self.0).store(position, value);
        }
        // SAFETY: the position is in range.
        unsafe {
            self.0.cast::<u16>().add(position as usize).write(rounded(Word::from_low(value)) as u16)
        }
    }
}
