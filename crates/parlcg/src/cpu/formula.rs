//! Functions of arrays, and directions, a block at a time.

use parlcg_core::Float;
use parlcg_core::internal::{Choice, Elementary, direction};

use super::settings::Cpu;
use crate::formula::Formula;
use crate::varying::PerValue;

/// So few that one unusual argument slows few others.
const BLOCK: usize = 256;

impl Cpu {
    /// Writes the results from position `first` on. The arrays must be on the host.
    pub(crate) fn compute<F: Float>(&self, formula: &Formula, first: u64, out: &mut [F]) {
        match *formula {
            Formula::Function(function, arguments) => self.apply(function, arguments, first, out),
            Formula::Directions(2, words) => self.directions::<F, 2>(words.into(), first, out),
            Formula::Directions(_, words) => self.directions::<F, 3>(words.into(), first, out),
        }
    }

    fn apply<F: Float>(
        &self,
        function: Elementary,
        [x, y]: [PerValue; 2],
        first: u64,
        out: &mut [F],
    ) {
        let mut rooms = [None, None];
        for (first, out) in (first..).step_by(BLOCK).zip(out.chunks_mut(BLOCK)) {
            let [x_room, y_room] = &mut rooms;
            let x = x.reals::<F, BLOCK>(first, out.len(), x_room);
            let y = if function == Elementary::Pow { y.reals(first, out.len(), y_room) } else { x };
            self.vectors.run(
                #[inline(always)]
                || {
                    function.specialize(
                        #[inline(always)]
                        |function| apply_to_block(function, x, y, out),
                    )
                },
            );
        }
    }

    fn directions<F: Float, const N: usize>(&self, words: PerValue, first: u64, out: &mut [F]) {
        let (out, mut room) = (out.as_chunks_mut::<N>().0, None);
        for (first, out) in (first..).step_by(BLOCK / 2).zip(out.chunks_mut(BLOCK / 2)) {
            let words =
                words.wholes::<BLOCK>(first * (N as u64 - 1), out.len() * (N - 1), &mut room);
            self.vectors.run(
                #[inline(always)]
                || {
                    for (out, words) in out.iter_mut().zip(words.chunks_exact(N - 1)) {
                        let mut words = words.iter();
                        *out = direction(|| words.next().copied().unwrap_or_default());
                    }
                },
            );
        }
    }
}

/// Each pass serves the arguments that those before it could not. The first two run in vectors.
#[inline(always)]
fn apply_to_block<F: Float>(function: Elementary, x: &[F], y: &[F], out: &mut [F]) {
    let mut is_done = true;
    for (out, (&x, &y)) in out.iter_mut().zip(x.iter().zip(y)) {
        let (value, is_usual) = function.of_usual(x, y);
        (*out, is_done) = (value, is_done & is_usual);
    }
    if is_done {
        return;
    }
    let mut is_done = true;
    for (out, (&x, &y)) in out.iter_mut().zip(x.iter().zip(y)) {
        let (is_usual, (value, is_right)) = (function.of_usual(x, y).1, function.of_unusual(x));
        (*out, is_done) = (if is_usual { *out } else { value }, is_done & (is_usual | is_right));
    }
    if is_done {
        return;
    }
    for (out, (&x, &y)) in out.iter_mut().zip(x.iter().zip(y)) {
        if !(function.of_usual(x, y).1 || function.of_unusual(x).1) {
            *out = function.of(x, y);
        }
    }
}
