//! The prime factors of a 64-bit number.
//!
//! `num-prime` would turn on `num-traits/std`, which changes the values of `rand_distr`.

use std::collections::BTreeMap;

use num_integer::Integer;

/// No composite number below 2^64 passes the Miller–Rabin test with all of these as bases.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The primes and their exponents in a positive `number`.
pub fn factorize(number: u64) -> BTreeMap<u64, u32> {
    let (mut exponents, mut parts) = (BTreeMap::new(), vec![number]);
    while let Some(part) = parts.pop() {
        match proper_divisor(part) {
            Some(divisor) => parts.extend([divisor, part / divisor]),
            None if part > 1 => *exponents.entry(part).or_default() += 1,
            None => {}
        }
    }
    exponents
}

fn proper_divisor(number: u64) -> Option<u64> {
    if let Some(prime) = SMALL_PRIMES.into_iter().find(|&prime| number.is_multiple_of(prime)) {
        return (prime < number).then_some(prime);
    }
    if number == 1 || SMALL_PRIMES.into_iter().all(|base| is_probable_prime(number, base)) {
        return None;
    }
    (1..).map(|increment| rho(number, increment)).find(|&divisor| divisor < number)
}

/// The Miller–Rabin test of an odd `number`.
fn is_probable_prime(number: u64, base: u64) -> bool {
    let twos = (number - 1).trailing_zeros();
    let first = power(base, (number - 1) >> twos, number);
    let squares = std::iter::successors(Some(first), |&x| Some(product(x, x, number)));
    first == 1 || squares.take(twos as usize).any(|x| x == number - 1)
}

/// Brent's form of Pollard's rho method. The divisor is above 1, but may be `number` itself.
fn rho(number: u64, increment: u64) -> u64 {
    let (mut x, mut steps) = (2, 1u64);
    loop {
        let (anchor, mut gaps) = (x, 1);
        for _ in 0..steps {
            x = ((u128::from(x).pow(2) + u128::from(increment)) % u128::from(number)) as u64;
            gaps = product(gaps, x.abs_diff(anchor), number);
        }
        match gaps.gcd(&number) {
            1 => steps *= 2,
            divisor => return divisor,
        }
    }
}

fn power(base: u64, exponent: u64, modulus: u64) -> u64 {
    (0..=exponent.ilog2()).rev().fold(1, |x, bit| {
        let square = product(x, x, modulus);
        if exponent >> bit & 1 == 1 { product(square, base, modulus) } else { square }
    })
}

fn product(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

#[cfg(test)]
mod tests {
    use super::factorize;

    fn listed(number: u64) -> Vec<u64> {
        factorize(number)
            .into_iter()
            .flat_map(|(prime, times)| vec![prime; times as usize])
            .collect()
    }

    #[test]
    fn small_numbers_are_products_of_primes() {
        let is_prime = |&n: &u64| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
        for number in 1..100_000 {
            let primes = listed(number);
            assert!(primes.iter().all(is_prime), "{number}");
            assert_eq!(primes.iter().product::<u64>(), number);
        }
    }

    #[test]
    fn hard_numbers_are_split() {
        let cases: [&[u64]; 6] = [
            &[u64::MAX - 58],
            &[3, 5, 17, 257, 641, 65_537, 6_700_417],
            &[4_294_967_279, 4_294_967_291],
            &[4_294_967_291; 2],
            &[41; 11],
            // It passes for a prime with every base up to 31.
            &[149_491, 747_451, 34_233_211],
        ];
        for primes in cases {
            assert_eq!(listed(primes.iter().product()), primes);
        }
    }
}
