//! `Checksum` against its specification.

use parlcg::{Checksum, Merge};
use parlcg_tests::{Case, reference, with_stream};

use crate::chance::Chance;

#[test]
fn it_follows_its_specification_at_any_index_and_stride() {
    let carry = 1 << 64;
    let ranges = [
        (0, 1),
        (carry - 1, 1),
        (carry - 50, 7),
        (3, carry),
        (carry - 1, carry / 3),
        (5, (1 << 100) + 1),
        (u128::MAX - 99, 1),
    ];
    for case in Case::sample() {
        for (first, stride) in ranges {
            let indices = || (0..100).map(|j| first + j * stride);
            let expected = reference::checksum(indices().zip(case.expected(0, 100)));
            with_stream!(case, stream => {
                let values: Vec<_> = (0..100).map(|index| stream.at(index)).collect();
                let singly = indices().zip(&values).map(|(at, &x)| Checksum::of_value(at, x));
                assert_eq!(u128::from(singly.sum::<Checksum>()), expected, "{case}");
                assert_eq!(u128::from(Checksum::of(first, stride, &values)), expected, "{case}");
            });
        }
    }
}

#[test]
fn it_adds_up_across_ranges() {
    let mut chance = Chance::new(50);
    let values: Vec<u64> = (0..1_000).map(|_| chance.of_any_size(64) as u64).collect();
    let whole = Checksum::of(9, 3, &values);
    for cut in [0, 1, 500, 999, 1_000] {
        let mut head = Checksum::of(9, 3, &values[..cut]);
        let tail = Checksum::of(9 + 3 * cut as u128, 3, &values[cut..]);
        assert_eq!((head + tail, whole - tail), (whole, head));
        head.merge(&tail);
        assert_eq!(head, whole);
    }
}

#[test]
fn it_notices_any_bit_any_swap_any_shift_and_any_loss() {
    let values: Vec<u128> = vec![0, 0, 1, 2, 1 << 64, u128::MAX];
    let mut seen = std::collections::HashSet::from([Checksum::of(0, 1, &values)]);
    for at in 0..values.len() {
        for bit in 0..128 {
            let mut changed = values.clone();
            changed[at] ^= 1 << bit;
            assert!(seen.insert(Checksum::of(0, 1, &changed)), "bit {bit} of value {at}");
        }
        for other in (0..at).filter(|&other| values[other] != values[at]) {
            let mut swapped = values.clone();
            swapped.swap(at, other);
            assert!(seen.insert(Checksum::of(0, 1, &swapped)), "values {other} and {at}");
        }
        assert!(seen.insert(Checksum::of(0, 1, &values[..at])), "the first {at} values");
    }
    for bit in 0..128 {
        assert!(seen.insert(Checksum::of(1 << bit, 1, &values)), "from index 2^{bit}");
    }
    assert_ne!(Checksum::of_value(0, 0.0f64), Checksum::of_value(0, -0.0f64));
}

#[test]
fn it_reads_back_what_it_prints() {
    let checksum = Checksum::of(0, 1, &[1u32, 2, 3]);
    assert_eq!(checksum.to_string().parse(), Ok(checksum));
    assert_eq!(checksum.to_string().to_uppercase().parse(), Ok(checksum));
    assert_eq!(Checksum::default().to_string(), "0".repeat(32));
    for text in ["", "xyz", &"f".repeat(33)] {
        assert!(text.parse::<Checksum>().is_err(), "{text}");
    }
}
