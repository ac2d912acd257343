//! What a tally must hold, wherever its terms are added.

use parlcg::prelude::*;
use parlcg::{Gpu, Key, Standard, Tally};

use crate::{assert_refused, assert_same, reference};

/// Gives a tally to which the terms have been added.
pub type Add<'a> = &'a dyn Fn(Tally, &[u64], &[f64]) -> Tally;

/// Adds terms on `gpu`.
pub fn on_gpu(gpu: &Gpu) -> impl Fn(Tally, &[u64], &[f64]) -> Tally {
    |tally, positions, terms| {
        let (tally, terms) = (gpu.upload_tally(&tally).unwrap(), gpu.upload(terms).unwrap());
        tally.add_all(positions, &terms).and_then(|()| tally.to_host()).unwrap()
    }
}

/// Checks every bit of every cell, by taking away their values until nothing is left.
fn assert_exact(add: Add, (cells, bound): (usize, f64), mut terms: Vec<(u64, f64)>) {
    // A further cell keeps the tally from refusing its values as too small.
    terms.push((cells as u64, bound));
    let (positions, own): (Vec<_>, Vec<_>) = terms.iter().copied().unzip();
    let mut tally = add(Tally::new(cells + 1, bound).unwrap(), &positions, &own);
    loop {
        let expected = reference::tally(cells + 1, bound, terms.iter().copied());
        assert_same(&tally.values().unwrap(), &expected, format_args!("a bound of {bound:e}"));
        if expected[..cells].iter().all(|&it| it == 0.0) {
            return;
        }
        // A total may exceed the bound, so it goes in parts.
        for (position, total) in (0..).zip(&expected[..cells]) {
            let parts = (total.abs() / bound).max(1.0).log2().ceil().exp2();
            tally.add_all(position, &vec![-total / parts; parts as usize]).unwrap();
            terms.push((position, -total));
        }
    }
}

/// Terms of both signs and of every size, `count` of them in few cells.
pub fn cells_are_exact(add: Add, count: usize) {
    let mut rng = Key::new(26).item(1);
    for bound in [1.0, 1e3, 1e-200, 1e200] {
        let mut term = |at: usize| {
            let size = bound * rng.draw(&Standard::<f64>::new()) * (-((at % 211) as f64)).exp2();
            (rng.next_u64() % 3, if rng.next_u64().is_multiple_of(2) { size } else { -size })
        };
        assert_exact(add, (3, bound), (0..count).map(&mut term).collect());
    }
}

/// A unit more or less carries or borrows through every word, and halves of a unit go to the even one.
pub fn carries_pass_through_every_word(add: Add) {
    let unit = (-190f64).exp2();
    let all_ones = (0..190).map(|bit| unit * f64::from(bit).exp2());
    let mut terms = Vec::from_iter(all_ones.flat_map(|it| [(0, it), (1, -it)]));
    terms.extend([
        (0, 1.0),
        (0, 1.0),
        (0, 1.0),
        (0, unit),
        (1, -unit),
        (2, -unit),
        (3, -unit),
        (3, unit),
    ]);
    terms.extend([(4, 1.0); 4].into_iter().chain([(4, -unit), (5, 0.0), (5, -0.0), (5, 5e-324)]));
    terms.extend(
        (6..).zip([0.5, 1.5, 2.5, -0.5, -1.5, 0.75, 0.5000000000000001].map(|it| it * unit)),
    );
    // Totals just on and beside the middle between two floats.
    for (cell, last) in (13..).zip([0.0, unit, -unit]) {
        terms.extend([1.0, (-53f64).exp2(), last].map(|it| (cell, it)));
    }
    assert_exact(add, (16, 1.0), terms);
}

/// For an `add` that does not refuse them at once.
pub fn bad_terms_spoil_the_values(add: Add) {
    let with = |position, term| add(Tally::new(2, 1e3).unwrap(), &[0, position], &[1.0, term]);
    for term in [f64::NAN, f64::NEG_INFINITY, 1000.0000000000001, -1001.0] {
        assert_refused(
            with(1, term).values(),
            "bound was exceeded, or a term was not finite: 1 in all",
        );
    }
    for position in [2, u64::MAX, 1 << 62] {
        let (spoilt, merged) = (with(position, 1.0), Tally::new(2, 1e3).unwrap());
        merged.merge(&Tally::from_words(&spoilt.to_words().unwrap()).unwrap()).unwrap();
        assert_refused(merged.values(), "position was out of the tally's range: 1 in all");
    }
    assert_eq!(with(1, -1e3).values().unwrap(), [1.0, -1e3]);
}

/// A bound is too large only once terms are rounded, and those could matter.
pub fn rounding_never_shows(add: Add) {
    let values = |bound, terms: &[f64]| {
        add(Tally::new(1, bound).unwrap(), &vec![0; terms.len()], terms).values()
    };
    assert_refused(values(1e60, &[0.1, 0.2]), "bound is so large");
    assert_refused(values(1e200, &[1.0]), "bound is so large");
    assert_eq!(values(1e50, &[1.0, 2.0]).unwrap(), [3.0]);
    assert_eq!(values(1e30, &[1.0, 1e-300]).unwrap(), [1.0]);
    assert_eq!(values(1e200, &[0.0]).unwrap(), [0.0]);
}
