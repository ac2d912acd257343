//! The output of a generator's original program, which is no distribution but is made like one.

use core::marker::PhantomData;

use super::sampler::{Context, Sampler};
use crate::Value;
use crate::family::Output;

/// The native output, unchanged.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Native<T>(PhantomData<T>);

impl<T: Value> Sampler for Native<T> {
    type Word = T::Bits;
    type Value = T;
    const OUTPUT: Output = Output::Native;
    const IS_CHEAP: bool = true;

    #[inline(always)]
    fn sample(&self, word: T::Bits, _: &impl Context) -> T {
        T::from_word(word)
    }
}
