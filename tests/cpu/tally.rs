//! Tallies on the host.

use parlcg::Tally;
use parlcg_tests::{assert_refused, reference, tallies};

fn in_bulk(mut tally: Tally, positions: &[u64], terms: &[f64]) -> Tally {
    tally.add_all(positions, terms).unwrap();
    tally
}

fn by_threads(tally: Tally, positions: &[u64], terms: &[f64]) -> Tally {
    std::thread::scope(|threads| {
        for first in 0..5 {
            let (own, tally) = (positions.iter().zip(terms).skip(first).step_by(5), &tally);
            threads.spawn(move || own.for_each(|(&at, &term)| tally.add(at as usize, term)));
        }
    });
    tally
}

/// Three ranks take turns, and their words are added as MPI would add them.
fn by_ranks(tally: Tally, positions: &[u64], terms: &[f64]) -> Tally {
    let mut words = tally.to_words().unwrap();
    for rank in 0..3 {
        let own = Tally::new(tally.cells(), tally.bound()).unwrap();
        positions
            .iter()
            .zip(terms)
            .skip(rank)
            .step_by(3)
            .for_each(|(&at, &it)| own.add(at as usize, it));
        words.iter_mut().zip(own.to_words().unwrap()).for_each(|(total, word)| *total += word);
    }
    Tally::from_words(&words).unwrap()
}

fn by_merging(tally: Tally, positions: &[u64], terms: &[f64]) -> Tally {
    let (half, empty) = (terms.len() / 2, Tally::new(tally.cells(), tally.bound()).unwrap());
    let tally = by_threads(tally, &positions[..half], &terms[..half]);
    tally.merge(&by_threads(empty, &positions[half..], &terms[half..])).unwrap();
    tally
}

#[test]
fn every_way_of_adding_is_exact() {
    for add in [in_bulk, by_threads, by_ranks, by_merging] {
        tallies::cells_are_exact(&add, 2_000);
        tallies::carries_pass_through_every_word(&add);
        tallies::rounding_never_shows(&add);
    }
    [by_threads, by_ranks, by_merging]
        .iter()
        .for_each(|add| tallies::bad_terms_spoil_the_values(add));
}

/// The total hovers about 0, so nearly every addition carries or borrows through all four words.
#[test]
fn threads_lose_no_carry_in_one_cell() {
    let terms =
        Vec::from_iter((0..2_000_000).map(|it| [0.1, -0.1, 1e-30, -1e-30, -0.3, 0.3][it % 6]));
    let tally = by_threads(
        Tally::new(1, 1.0).unwrap(),
        &vec![0; terms.len() + 1],
        &[&terms[..], &[1e-30]].concat(),
    );
    assert_eq!(tally.values().unwrap(), reference::tally(1, 1.0, [(0, 1e-30)]));
}

#[test]
fn a_refused_call_adds_nothing() {
    let mut tally = Tally::new(3, 10.0).unwrap();
    assert_refused(
        tally.add_all(&vec![0i64, -1], 1.0),
        "term 1 has the position -1, but that must be from 0 to 2",
    );
    assert_refused(tally.add_all(&vec![0, u64::MAX], 1.0), "position 18446744073709551615");
    assert_refused(tally.add_all(0, &vec![1.0, 11.0]), "term 1 is 1.1e1");
    let mut many = Vec::from_iter((0..5000).map(|it| 0.5f64.powi(it % 300)));
    many[4321] = f64::NAN;
    assert_refused(tally.add_all(1, &many), "term 4321 is NaN");
    assert_refused(tally.add_all(&vec![0u64], &vec![1.0, 1.0]), "as many positions as terms");
    assert_refused(tally.add_all(0.5, 1.0), "must be integers");
    assert_refused(tally.merge(&Tally::new(3, 11.0).unwrap()), "one shape and bound");
    assert_refused(tally.merge(&Tally::new(4, 10.0).unwrap()), "one shape and bound");
    assert_eq!(tally.to_words().unwrap(), Tally::new(3, 10.0).unwrap().to_words().unwrap());
}

#[test]
fn a_tally_that_cannot_be_is_refused() {
    for bound in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-201, 1e201] {
        assert_refused(Tally::new(1, bound), "must be from 1e-200 to 1e200");
    }
    assert_refused(Tally::new(0, 1.0), "from 1 to 2^40 cells");
    assert_refused(Tally::new(usize::MAX, 1.0), "from 1 to 2^40 cells");
}

/// These are released. With a bound of 1, the digit 5 has the bit of 1 at 30.
#[test]
fn words_are_as_the_manual_defines_them() {
    let bits = u128::from(1f64.to_bits());
    let digest = (reference::mix(reference::mix(bits) ^ 2) >> 32) as i64;
    let header = [1, 1, 2, 0, 0x3FF0_0000, digest, 0, 0, 0];
    let (half, less_one) =
        ([0, 0, 0, 0, 0, 1 << 29, 0, 0], [0, 0, 0, 0, 0, 3 << 30, 0xFFFF_FFFF, 0xFFFF_FFFF]);
    let mut words = [&header[..], &half, &less_one].concat();
    words.push((1..).zip(&words).map(|(weight, word)| weight * word).sum::<i64>() % 4_294_967_291);
    assert_eq!(
        in_bulk(Tally::new(2, 1.0).unwrap(), &[0, 1], &[0.5, -1.0]).to_words().unwrap(),
        words
    );
    assert_eq!(Tally::from_words(&words).unwrap().values().unwrap(), [0.5, -1.0]);
}

/// As when MPI is given too small a count, or a type of 32 bits.
#[test]
fn words_that_were_added_only_in_part_are_refused() {
    let words = in_bulk(Tally::new(2, 1.0).unwrap(), &[0, 1], &[0.3, 0.3]).to_words().unwrap();
    for count in 1..words.len() {
        let added = words.iter().enumerate().map(|(at, it)| if at < count { 2 * it } else { *it });
        assert_refused(Tally::from_words(&Vec::from_iter(added)), "no tally's words");
    }
    let without_carries = Vec::from_iter(words.iter().map(|it| 2 * it % (1 << 32)));
    assert_refused(Tally::from_words(&without_carries), "no tally's words");
}

#[test]
fn damaged_words_are_refused() {
    let of = |bound| Tally::new(2, bound).unwrap().to_words().unwrap();
    let changed = |at: usize, word| {
        Vec::from_iter(
            of(1.0).into_iter().enumerate().map(|it| if it.0 == at { word } else { it.1 }),
        )
    };
    // The bits of these two bounds have those of 2 as their mean.
    let mixed = Vec::from_iter(of(1.0).into_iter().zip(of(4.0)).map(|(a, b)| a + b));
    let wrong = [
        changed(0, 0),
        changed(0, i64::MAX),
        changed(1, 2),
        changed(2, 1),
        changed(3, 1),
        changed(7, -1),
        changed(9, -1),
        changed(9, 1 << 32),
        changed(9, 1),
    ];
    for words in wrong.into_iter().chain([vec![], of(1.0)[..17].into(), mixed]) {
        assert_refused(Tally::from_words(&words), "no tally's words");
    }
}
