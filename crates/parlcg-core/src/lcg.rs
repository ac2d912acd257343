//! The parameters of any scalar LCG.

use core::fmt;

use crate::{ParameterError, ValueType};

/// The recurrence x → a·x + c (mod m), for any m up to 2^64 and any power of two up to 2^128.
///
/// It is seeded as C++'s `linear_congruential_engine` is, and its first output is x(1).
///
/// ```
/// use parlcg_core::{Lcg, prelude::*};
///
/// let mut randu = Lcg::new(65_539, 0, 1 << 31)?.seed(1);
/// assert_eq!([randu.next_native(), randu.next_native()], [65_539, 393_225]);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Lcg {
    multiplier: u128,
    increment: u128,
    largest_state: u128,
    /// The highest and lowest bit of x in the native output.
    native_bits: [u32; 2],
}

impl Lcg {
    /// The LCG with multiplier `a`, increment `c` and modulus `m`.
    ///
    /// # Errors
    /// If `m` is not supported, or `a` or `c` is not below it.
    #[inline]
    pub fn new(a: u128, c: u128, m: u128) -> Result<Self, ParameterError> {
        if m < 2 || m > 1 << 64 && !m.is_power_of_two() {
            return Err(ParameterError::Modulus);
        }
        Self::checked(a, c, m - 1)
    }

    /// The LCG with modulus 2^`bits`, which is the way to write 2^128.
    ///
    /// # Errors
    /// If `bits` is not from 1 to 128, or `a` or `c` is not below the modulus.
    pub fn with_power_of_two(a: u128, c: u128, bits: u32) -> Result<Self, ParameterError> {
        if !(1..=128).contains(&bits) {
            return Err(ParameterError::Modulus);
        }
        Self::checked(a, c, u128::MAX >> (128 - bits))
    }

    /// Makes bits `high` down to `low` of x the native output, as most C libraries' `rand` does.
    ///
    /// # Errors
    /// If the modulus is not a power of two, or x does not have those bits.
    pub fn with_native_bits(self, high: u32, low: u32) -> Result<Self, ParameterError> {
        if !self.modulus_is_power_of_two() {
            return Err(ParameterError::BitsNeedPowerOfTwo);
        }
        let top = self.state_bits() - 1;
        ParameterError::check_at_most("the highest output bit", high.into(), top.into())?;
        ParameterError::check_at_most("the lowest output bit", low.into(), high.into())?;
        Ok(self.showing(high, low))
    }

    /// a.
    pub const fn multiplier(&self) -> u128 {
        self.multiplier
    }

    /// c.
    pub const fn increment(&self) -> u128 {
        self.increment
    }

    /// m - 1, which unlike m always fits.
    pub const fn largest_state(&self) -> u128 {
        self.largest_state
    }

    /// Whether m is a power of two.
    pub const fn modulus_is_power_of_two(&self) -> bool {
        self.largest_state & self.largest_state.wrapping_add(1) == 0
    }

    /// The number of bits in m - 1.
    pub const fn state_bits(&self) -> u32 {
        128 - self.largest_state.leading_zeros()
    }

    /// The highest and lowest bit of x in the native output.
    pub const fn native_bits(&self) -> (u32, u32) {
        (self.native_bits[0], self.native_bits[1])
    }

    #[inline]
    fn checked(a: u128, c: u128, largest_state: u128) -> Result<Self, ParameterError> {
        ParameterError::check_at_most("the multiplier", a, largest_state)?;
        ParameterError::check_at_most("the increment", c, largest_state)?;
        Ok(Self::unchecked(a, c, largest_state))
    }

    #[inline(always)]
    pub(crate) const fn unchecked(multiplier: u128, increment: u128, largest_state: u128) -> Self {
        let native_bits = [127 - largest_state.leading_zeros(), 0];
        Self { multiplier, increment, largest_state, native_bits }
    }

    /// [`Lcg::with_power_of_two`], for the built-in generators.
    #[inline(always)]
    pub(crate) const fn binary(multiplier: u128, increment: u128, bits: u32) -> Self {
        Self::unchecked(multiplier, increment, u128::MAX >> (128 - bits))
    }

    /// [`Lcg::with_native_bits`], for the built-in generators.
    pub(crate) const fn showing(self, high: u32, low: u32) -> Self {
        Self { native_bits: [high, low], ..self }
    }

    pub(crate) const fn native_type(&self) -> ValueType {
        match self.native_bits[0] - self.native_bits[1] {
            ..32 => ValueType::U32,
            32..64 => ValueType::U64,
            64.. => ValueType::U128,
        }
    }

    /// C++'s seeding rule.
    pub(crate) fn first_state(&self, seed: u128) -> u128 {
        let residue = self.largest_state.checked_add(1).map_or(seed, |m| seed % m);
        if residue == 0 && self.increment == 0 { 1 } else { residue }
    }
}

/// `A,C,M`, as `lcg-gen --lcg` takes it.
impl fmt::Display for Lcg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},", self.multiplier, self.increment)?;
        if self.modulus_is_power_of_two() {
            write!(f, "2^{}", self.state_bits())
        } else {
            write!(f, "{}", self.largest_state + 1)
        }
    }
}
