//! Each algorithm, for a block of values. The core's samplers are the definition.

use parlcg_core::internal::Context;
use parlcg_core::internal::rejection::{
    Algorithm, Attempt, Attempts, BinomialCounts, Counts, Cut, Damped, Damping, Effort, Hatted,
    KnownCut, LONGEST_WAIT, NUMBERS, PoissonCounts, Powers, Remainder, SEARCH_END, StandardGamma,
    search, share, t_ratio,
};

use super::rounds::{Column, Lanes, Rounds, whole_vectors};
use crate::cpu::lanes::{Aligned, BLOCK};
use crate::cpu::simd::Vectors;

/// The lanes of a search that step together.
pub const TOGETHER: usize = 32;

/// The numbers of each value's recipe.
pub trait Numbers: Copy {
    fn at(self, place: usize) -> [f64; NUMBERS];

    /// Number `which` of `N` recipes, from a multiple of `N` on.
    fn run<const N: usize>(self, which: usize, first: usize) -> [f64; N];
}

impl Numbers for [f64; NUMBERS] {
    #[inline(always)]
    fn at(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn run<const N: usize>(self, which: usize, _: usize) -> [f64; N] {
        [self[which]; N]
    }
}

impl Numbers for &[Column<f64>; NUMBERS] {
    #[inline(always)]
    fn at(self, place: usize) -> [f64; NUMBERS] {
        [self[0].0[place], self[1].0[place], self[2].0[place], self[3].0[place]]
    }

    #[inline(always)]
    fn run<const N: usize>(self, which: usize, first: usize) -> [f64; N] {
        self[which].0.as_chunks().0[first / N]
    }
}

/// A block of values, whose counters start as their words.
pub struct Block {
    pub lanes: Lanes,
    pub vectors: Vectors,
    pub rounds: Rounds,
    /// What the values have drawn so far.
    drawn: [Gammas; 2],
}

struct Gammas {
    bases: Column<f64>,
    decays: Column<f64>,
}

impl Gammas {
    #[inline(always)]
    fn at(&self, place: usize) -> Damped {
        Damped { base: self.bases.0[place], decay: self.decays.0[place] }
    }
}

impl Block {
    pub fn new(vectors: Vectors) -> Box<Self> {
        let drawn =
            [const { Gammas { bases: Aligned([0.0; BLOCK]), decays: Aligned([0.0; BLOCK]) } }; 2];
        Box::new(Self { lanes: Lanes::ZERO, vectors, rounds: Rounds::new(vectors), drawn })
    }

    /// Finds the results of the first `count` lanes.
    #[inline(never)]
    pub fn run(&mut self, algorithm: Algorithm, numbers: impl Numbers, count: usize) {
        const FLAT: u8 = Algorithm::FlatCut as u8;
        const CENTRAL: u8 = Algorithm::CentralCut as u8;
        const TAIL: u8 = Algorithm::TailCut as u8;
        let vectors = self.vectors;
        macro_rules! run {
            ($method:ident $(::<$generic:tt>)?) => {
                vectors.run(#[inline(always)] || self.$method$(::<$generic, _>)?(numbers, count))
            };
        }
        match algorithm {
            Algorithm::Gamma => run!(gamma),
            Algorithm::BetaByGammas => run!(beta),
            Algorithm::BetaByPowers => run!(powers),
            Algorithm::StudentT => run!(student_t),
            Algorithm::FlatCut => run!(cut::<FLAT>),
            Algorithm::CentralCut => run!(cut::<CENTRAL>),
            Algorithm::TailCut => run!(cut::<TAIL>),
            Algorithm::PoissonBySearch => run!(search::<PoissonCounts>),
            Algorithm::PoissonByHat => run!(hat::<PoissonCounts>),
            Algorithm::BinomialBySearch => run!(search::<BinomialCounts>),
            Algorithm::BinomialByHat => run!(hat::<BinomialCounts>),
        }
    }

    #[inline(always)]
    fn gamma(&mut self, numbers: impl Numbers, count: usize) {
        let damping = self.draw_gammas(0, numbers, count);
        self.finish(
            damping,
            count,
            #[inline(always)]
            move |[gammas, _], at, known| gammas.at(at).times(numbers.at(at)[1], known),
        );
    }

    #[inline(always)]
    fn beta(&mut self, numbers: impl Numbers, count: usize) {
        let damping = self.draw_gammas(0, numbers, count).max(self.draw_gammas(1, numbers, count));
        self.finish(
            damping,
            count,
            #[inline(always)]
            |[x, y], at, known| share(x.at(at), y.at(at), known),
        );
    }

    #[inline(always)]
    fn student_t(&mut self, numbers: impl Numbers, count: usize) {
        self.rounds.normals(&mut self.lanes.counters, count, &mut self.drawn[1].bases);
        let damping = self.draw_gammas(0, numbers, count);
        self.finish(
            damping,
            count,
            #[inline(always)]
            move |[gammas, normals], at, known| {
                t_ratio(normals.bases.0[at], gammas.at(at), numbers.at(at)[0], known)
            },
        );
    }

    /// Draws the gamma values whose shapes are number `which` of the recipes.
    #[inline(always)]
    fn draw_gammas(&mut self, which: usize, numbers: impl Numbers, count: usize) -> Damping {
        let Self { lanes, rounds, drawn, .. } = self;
        let (Gammas { bases, decays }, all) = (&mut drawn[which], whole_vectors(count));
        let method_at = move |at| StandardGamma::new(numbers.at(at)[which]);
        if (0..count).any(
            #[inline(always)]
            |at| method_at(at).makes_attempts(),
        ) {
            rounds.until_accepted(
                lanes,
                count,
                #[inline(always)]
                move |at| AnyShape(method_at(at)),
            );
        }
        if are_all(
            count,
            #[inline(always)]
            |at| method_at(at).shape > 1.0,
        ) {
            for at in 0..all {
                Damped { base: bases.0[at], decay: decays.0[at] } =
                    method_at(at).undamped(lanes.results.0[at]);
            }
            return Damping::None;
        }
        for at in 0..all {
            let mut attempts = Attempts(lanes.counters.0[at]);
            Damped { base: bases.0[at], decay: decays.0[at] } =
                method_at(at).finish(lanes.results.0[at], &mut attempts);
            lanes.counters.0[at] = attempts.0;
        }
        if are_all(
            count,
            #[inline(always)]
            |at| decays.0[at] == 0.0,
        ) {
            Damping::None
        } else if are_all(
            count,
            #[inline(always)]
            |at| drawn[which].at(at).is_moderate(),
        ) {
            Damping::Moderate
        } else {
            Damping::Any
        }
    }

    /// Makes each result of what was drawn, in a loop that is compiled for each `damping`.
    #[inline(always)]
    fn finish(
        &mut self,
        damping: Damping,
        count: usize,
        result: impl Fn(&[Gammas; 2], usize, Damping) -> f64,
    ) {
        macro_rules! knowing {
            ($known:expr) => {
                for at in 0..whole_vectors(count) {
                    self.lanes.results.0[at] = result(&self.drawn, at, $known);
                }
            };
        }
        match damping {
            Damping::None => knowing!(Damping::None),
            Damping::Moderate => knowing!(Damping::Moderate),
            Damping::Any => knowing!(Damping::Any),
        }
    }

    #[inline(always)]
    fn powers(&mut self, numbers: impl Numbers, count: usize) {
        let (lanes, rounds) = (&mut self.lanes, &mut self.rounds);
        let method_at = move |at, known| Powers(numbers.at(at)[0], numbers.at(at)[1], known);
        if are_all(
            count,
            #[inline(always)]
            |at| Damped { base: 1.0, decay: LONGEST_WAIT / numbers.at(at)[0] }.is_moderate(),
        ) {
            rounds.until_accepted(
                lanes,
                count,
                #[inline(always)]
                move |at| method_at(at, Damping::Moderate),
            );
        } else {
            rounds.until_accepted(
                lanes,
                count,
                #[inline(always)]
                move |at| method_at(at, Damping::Any),
            );
        }
    }

    #[inline(always)]
    fn cut<const ALGORITHM: u8, N: Numbers>(&mut self, numbers: N, count: usize) {
        self.rounds.until_accepted(
            &mut self.lanes,
            count,
            #[inline(always)]
            move |at| {
                let [near, far, depth, tail_scale] = numbers.at(at);
                KnownCut::<ALGORITHM>(Cut { near, far, depth, tail_scale })
            },
        );
    }

    #[inline(always)]
    fn hat<C: Counts, N: Numbers>(&mut self, numbers: N, count: usize) {
        self.rounds.until_accepted(
            &mut self.lanes,
            count,
            #[inline(always)]
            move |at| {
                let counts: C = counts_at(numbers, at);
                Hatted(counts, counts.hat())
            },
        );
    }

    /// Some lanes step together until all have found their counts.
    #[inline(always)]
    fn search<C: Counts, N: Numbers>(&mut self, numbers: N, count: usize) {
        let (Lanes { counters, results }, Gammas { bases: rests, decays: rates }) =
            (&mut self.lanes, &mut self.drawn[0]);
        let count = count.next_multiple_of(TOGETHER).min(BLOCK);
        for at in 0..count {
            let (total, rate) = counts_at::<C>(numbers, at).total_and_rate();
            (rests.0[at], rates.0[at]) =
                (Remainder::new(Attempts(counters.0[at]).uniform(), total).rest, rate);
        }
        for first in (0..count).step_by(TOGETHER) {
            let own = |column: &Column<f64>| column.0.as_chunks::<TOGETHER>().0[first / TOGETHER];
            let (mut rest, rate) = (own(rests), own(rates));
            let (mut term, mut found, mut k) = ([1.0; TOGETHER], [0.0; TOGETHER], 0.0);
            let [a, b] = [numbers.run::<TOGETHER>(0, first), numbers.run::<TOGETHER>(1, first)];
            let mut goes_on = true;
            while goes_on && k < SEARCH_END {
                goes_on = false;
                for lane in 0..TOGETHER {
                    let remainder = Remainder { rest: rest[lane], term: term[lane] };
                    let growth = C::of(a[lane], b[lane]).growth(rate[lane], k);
                    found[lane] = if remainder.goes_on() { k + 1.0 } else { found[lane] };
                    let next = remainder.step(k, growth);
                    (rest[lane], term[lane]) = (next.rest, next.term);
                    goes_on |= next.goes_on();
                }
                k += 1.0;
            }
            results.0[first..][..TOGETHER].copy_from_slice(&found);
            for at in (first..first + TOGETHER).filter(|_| k == SEARCH_END) {
                let counts: C = counts_at(numbers, at);
                results.0[at] = search(counters.0[at], &counts, counts.total_and_rate());
            }
        }
    }
}

#[inline(always)]
fn counts_at<C: Counts>(numbers: impl Numbers, at: usize) -> C {
    C::of(numbers.at(at)[0], numbers.at(at)[1])
}

#[inline(always)]
pub fn are_all(count: usize, holds: impl Fn(usize) -> bool) -> bool {
    (0..count.min(BLOCK)).fold(
        true,
        #[inline(always)]
        |all, at| all & holds(at),
    )
}

/// A gamma method, or the shape 1, which is accepted without an attempt.
#[derive(Clone, Copy)]
struct AnyShape(StandardGamma);

impl Attempt for AnyShape {
    const READS_NORMAL: bool = true;
    const HAS_SQUEEZE: bool = true;

    #[inline(always)]
    fn attempt(
        &self,
        attempts: &mut Attempts,
        context: &impl Context,
        effort: Effort,
    ) -> Option<f64> {
        if self.0.makes_attempts() { self.0.attempt(attempts, context, effort) } else { Some(0.0) }
    }
}
