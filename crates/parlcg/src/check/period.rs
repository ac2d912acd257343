//! The period of a run, and why it is what it is.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::count::{Count, short};
use super::orbit;
use super::usage::Usage;
use crate::Lcg;

/// When a stream repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Period {
    /// The values after which the stream repeats.
    pub values: Count,
    /// The steps in the generator's cycle for this seed. Bits that no value depends on are ignored.
    pub steps: Count,
    /// The steps before the generator enters that cycle.
    pub tail: u32,
    /// Why the cycle has that length, in a sentence.
    pub explanation: String,
}

impl Usage {
    /// The exact period, found in milliseconds.
    ///
    /// ```
    /// use parlcg::{Lcg, Stream, check::Usage};
    ///
    /// let lehmer = Stream::<u32>::native(Lcg::new(23, 0, 100_000_001)?.seed(1))?;
    /// assert_eq!(Usage::new(&lehmer).period().values.to_u128(), Some(5_882_352));
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    pub fn period(&self) -> Period {
        let explanation = match self.start.parameters() {
            None => "Both recurrences have their full period, whatever the seed.".to_owned(),
            Some(lcg) if lcg.increment() == 0 => multiplicative(&lcg, &self.period),
            Some(lcg) => mixed(&lcg),
        };
        Period {
            values: Count(self.period_in_values()),
            steps: Count(self.period.clone()),
            tail: orbit::tail(&self.start, &self.period),
            explanation,
        }
    }
}

fn mixed(lcg: &Lcg) -> String {
    let (a, c, m) = (lcg.multiplier(), lcg.increment(), orbit::modulus(lcg));
    let mut faults = Vec::new();
    let shared = m.gcd(&c.into());
    if !shared.is_one() {
        faults.push(format!("c and m share the factor {shared}"));
    }
    for prime in orbit::factors(&m).into_keys().filter(|&prime| a % u128::from(prime) != 1) {
        faults.push(format!("the prime {prime} divides m but not a - 1"));
    }
    if (&m % 4u32).is_zero() && a % 4 != 1 {
        faults.push("4 divides m but not a - 1".to_owned());
    }
    if faults.is_empty() {
        format!("The Hull-Dobell conditions hold, so every seed has the full period {}.", short(&m))
    } else {
        format!("The Hull-Dobell conditions for a full period fail: {}.", faults.join("; "))
    }
}

fn multiplicative(lcg: &Lcg, period: &BigUint) -> String {
    let (a, m) = (lcg.multiplier(), orbit::modulus(lcg));
    let shared = m.gcd(&a.into());
    if !shared.is_one() {
        return format!("With c = 0, a and m should share no factor, but they share {shared}.");
    }
    let (order, longest) = (orbit::order(a, &m), carmichael(&m));
    let reach = if order == longest {
        "the most that this modulus allows".to_owned()
    } else {
        format!("where a better multiplier would reach {}", short(&longest))
    };
    let seed =
        if *period < order { " This seed shares a factor with m, so gets less." } else { "" };
    format!("With c = 0, the multiplicative order of a counts: {}, {reach}.{seed}", short(&order))
}

/// The greatest order of any multiplier.
fn carmichael(modulus: &BigUint) -> BigUint {
    let of_power = |(prime, exponent): (u64, u32)| match (prime, exponent) {
        (2, 3..) => BigUint::one() << (exponent - 2),
        _ => BigUint::from(prime).pow(exponent - 1) * (prime - 1),
    };
    orbit::factors(modulus).into_iter().map(of_power).fold(BigUint::one(), |all, it| all.lcm(&it))
}
