//! What every generator can do.

use core::convert::Infallible;
use core::fmt::Debug;

use crate::arithmetic::{Affine, Congruence, Recurrence, Word, Wrapping};
use crate::distributions::{Plain, Sampler, SamplerOf};
use crate::family::{AnyJump, Output};
use crate::math::direction::direction;
use crate::unit::Unit;
use crate::{AnyGenerator, Distribution, Float, Lcg, ParameterError, Value};

/// Draws values one at a time. Generators and their [`Substream`](crate::Substream)s implement it.
///
/// Successive draws of one distribution are the values of the stream with that distribution. The
/// exception is a 32-bit draw from `Pcg64` or `Pcg64Dxsm`: a generator keeps no spare half of a
/// step, so its draws are the stream's values 0, 2, 4, …
pub trait Draw: Running + rand_core::Rng + Clone + Debug + Send + Sync {
    /// The type of the original program's own output.
    type Native: Value;

    /// The original program's own output: `lrand48` for `Rand48`, `rand` for `Musl`.
    fn next_native(&mut self) -> Self::Native;

    /// The next value of `distribution`.
    #[inline(always)]
    fn draw<D: Distribution>(&mut self, distribution: &D) -> D::Value {
        let word = self.next_word(D::Sampler::OUTPUT);
        let context = Plain(self.f64_unit(), D::Sampler::table(distribution));
        D::Sampler::of(distribution).sample(word, &context)
    }

    /// The next `N` values of `distribution`, in order.
    ///
    /// ```
    /// use parlcg_core::{Normal, Pcg64Dxsm, prelude::*};
    ///
    /// let (mut rng, normal) = (Pcg64Dxsm::seed_from_u64(42), Normal::standard());
    /// let kick: [f64; 3] = rng.clone().draw_array(&normal);
    /// assert_eq!(kick, [rng.draw(&normal), rng.draw(&normal), rng.draw(&normal)]);
    /// ```
    #[inline(always)]
    fn draw_array<D: Distribution, const N: usize>(&mut self, distribution: &D) -> [D::Value; N] {
        let mut values = [D::Value::default(); N];
        for value in &mut values {
            *value = self.draw(distribution);
        }
        values
    }

    /// A unit vector that is uniform on the circle if `N` is 2, or on the sphere if it is 3. It takes
    /// `N` - 1 draws of `u64`, and none of its components is 0.
    ///
    /// ```
    /// use parlcg_core::{Key, prelude::*};
    ///
    /// let [x, y, z]: [f64; 3] = Key::new(42).item(7).direction();
    /// assert!((x * x + y * y + z * z - 1.0).abs() < 1e-15);
    /// ```
    #[inline(always)]
    fn direction<F: Float, const N: usize>(&mut self) -> [F; N] {
        direction(|| self.next_word(Output::U64))
    }
}

/// A generator, which moves along its sequence in *steps* of the recurrence.
///
/// ```
/// use parlcg_core::{Rand48, prelude::*};
///
/// let start = Rand48::seed_from_u64(42);
/// let mut rng = start.clone();
/// rng.jump_steps(100_000_000_000);
/// assert_eq!(start.distance(&rng)?, 100_000_000_000);
/// rng.jump_back_steps(100_000_000_000)?;
/// assert_eq!(rng, start);
/// # Ok::<(), parlcg_core::ParameterError>(())
/// ```
pub trait Generator: Draw + Leaping + Storable + Eq + Into<AnyGenerator> {
    /// Moves forward, in time proportional to the logarithm of `steps`.
    #[inline]
    fn jump_steps(&mut self, steps: u128) {
        self.leap(&self.one_step(), steps);
    }

    /// Moves back.
    ///
    /// # Errors
    /// If the multiplier shares a factor with the modulus, so that a step has no inverse.
    fn jump_back_steps(&mut self, steps: u128) -> Result<(), ParameterError> {
        let step_back = self.to_any().step_back().ok_or(ParameterError::Irreversible)?;
        self.leap(&step_back, steps);
        Ok(())
    }

    /// The fewest steps that take this generator to `target`.
    ///
    /// # Errors
    /// If the modulus is not a power of two, or no number of steps leads there.
    fn distance(&self, target: &Self) -> Result<u128, ParameterError> {
        let (from, to) = (self.to_any(), target.to_any());
        let lcg = from.parameters().filter(Lcg::modulus_is_power_of_two);
        let lcg = lcg.ok_or(ParameterError::DistanceNeedsPowerOfTwo)?;
        let related = from.algorithm() == to.algorithm() && from.parameters() == to.parameters();
        let steps = related.then(|| steps_between(&lcg, from.state()[0], to.state()[0]));
        steps.flatten().ok_or(ParameterError::Unreachable)
    }
}

/// The distance from `x` to `target`, modulo a power of two.
fn steps_between(lcg: &Lcg, x: u128, target: u128) -> Option<u128> {
    let shift = 128 - lcg.state_bits();
    let (mut x, target) = (x << shift, target << shift);
    let mut jump = Affine { multiplier: lcg.multiplier(), increment: lcg.increment() << shift };
    let recurrence = Congruence { step: jump, ring: Wrapping::new(lcg.state_bits()) };
    if lcg.multiplier().is_multiple_of(2) {
        // The sequence is constant after at most 128 steps.
        return (0..=128).find(|&steps| recurrence.repeat(&jump, steps, x) == target);
    }
    // Each doubling of a jump leaves more low bits of x alone, so the lowest bit that is still
    // wrong tells whether the distance includes this jump.
    let mut steps = 0;
    for bit in 0..128 {
        let moved = recurrence.apply(&jump, x);
        if x != target && (moved ^ x).trailing_zeros() == (target ^ x).trailing_zeros() {
            (x, steps) = (moved, steps | 1 << bit);
        }
        jump = recurrence.compose(&jump, &jump);
    }
    (x == target).then_some(steps)
}

/// What [`Draw`] is built on.
pub trait Running {
    /// The next word of `output`.
    fn next_word<W: Word>(&mut self, output: Output) -> W;

    /// The steps that [`Running::next_word`] takes.
    fn steps_of<W: Word>(&self, output: Output) -> u32;

    /// How an `f64` is made from its word.
    fn f64_unit(&self) -> Unit;

    /// A copy whose type is known only at run time.
    fn to_any(&self) -> AnyGenerator;
}

/// A generator that has a [`Snapshot`]. It has no methods, which would show through `Generator`.
pub trait Storable: Sized {
    type Snapshot: Snapshot<Self>;
}

/// All that makes a `G` again.
pub trait Snapshot<G>: Copy + Send + Sync {
    fn of(rng: &G) -> Self;

    fn restore(&self) -> G;
}

/// What [`Generator`] is built on.
pub trait Leaping {
    /// The jump by one step.
    fn one_step(&self) -> AnyJump;

    /// Takes `jump` `times` times.
    fn leap(&mut self, jump: &AnyJump, times: u128);
}

/// Fills `bytes` with the narrowest words that waste no step, as `rand_pcg` does.
pub fn fill_bytes(rng: &mut impl Running, bytes: &mut [u8]) -> Result<(), Infallible> {
    use rand_core::utils::fill_bytes_via_next_word;

    if rng.steps_of::<u32>(Output::U32) < rng.steps_of::<u64>(Output::U64) {
        fill_bytes_via_next_word(bytes, || Ok(rng.next_word::<u32>(Output::U32)))
    } else {
        fill_bytes_via_next_word(bytes, || Ok(rng.next_word::<u64>(Output::U64)))
    }
}

/// Implements the generator traits of `rand_core` through [`Running`].
macro_rules! impl_rng {
    ($rng:ty $(where $generic:ident: $bound:path)?) => {
        impl$(<$generic: $bound>)? rand_core::TryRng for $rng {
            type Error = core::convert::Infallible;

            #[inline]
            fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
                Ok(self.next_word($crate::family::Output::U32))
            }
            #[inline]
            fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
                Ok(self.next_word($crate::family::Output::U64))
            }
            #[inline]
            fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
                $crate::generator::fill_bytes(self, bytes)
            }
        }

        #[cfg(feature = "rand_core_09")]
        impl$(<$generic: $bound>)? rand_core_09::RngCore for $rng {
            #[inline]
            fn next_u32(&mut self) -> u32 {
                rand_core::Rng::next_u32(self)
            }
            #[inline]
            fn next_u64(&mut self) -> u64 {
                rand_core::Rng::next_u64(self)
            }
            #[inline]
            fn fill_bytes(&mut self, bytes: &mut [u8]) {
                rand_core::Rng::fill_bytes(self, bytes);
            }
        }
    };
}
pub(crate) use impl_rng;
