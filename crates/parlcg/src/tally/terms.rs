//! Terms in arrays, and adding them on the host.

use std::sync::atomic::Ordering::Relaxed;

use parlcg_core::internal::tally::{Scale, add_to_cell, cells, counts, scale};
use parlcg_kernel::{Element, MOST_TALLY_AXES};

use crate::cpu::Cpu;
use crate::error::require;
use crate::varying::PerValue;
use crate::{Error, Result, SharedTally};

const BLOCK: usize = 256;

/// Terms, and the place of each along each axis of a tally.
pub struct Terms<'a> {
    /// The places, and the cells along that axis.
    pub(crate) axes: &'a [(PerValue<'a>, u64)],
    pub(crate) terms: PerValue<'a>,
    pub(crate) count: usize,
}

/// The cause of an [`Error`] for a position that a tally does not have.
#[derive(Debug)]
pub struct OutOfRange(String);

impl<'a> Terms<'a> {
    /// As many as the arrays have elements, or else one.
    ///
    /// # Errors
    /// If the arrays differ in length, there are too many axes, or a place is no whole number.
    pub fn new(axes: &'a [(PerValue<'a>, u64)], terms: PerValue<'a>) -> Result<Self> {
        require!(axes.len() <= MOST_TALLY_AXES, "a tally has at most {MOST_TALLY_AXES} axes");
        require!(axes.iter().all(|it| it.0.is_whole()), "the positions must be integers");
        let mut lens = axes.iter().map(|it| &it.0).chain([&terms]).filter_map(|it| Some(it.array()?.len));
        let count = lens.next().unwrap_or(1);
        require!(lens.all(|it| it == count), "there must be as many positions as terms");
        Ok(Self { axes, terms, count })
    }

    /// Adds them all or none, to a tally with those axes, to which no other thread is adding.
    ///
    /// # Errors
    /// If one is out of range, or an array is on a GPU.
    pub fn add_alone(&self, tally: &SharedTally) -> Result<()> {
        let (scale, cells, vectors) = (scale(tally), cells(tally), Cpu::single().vectors);
        let (mut planes, mut rounded) = ([[0; BLOCK]; 4], 0);
        self.check(scale)?;
        self.for_each_block(|positions, terms| {
            let [first, second, third, fourth] = &mut planes;
            vectors.run(
                #[inline(always)]
                || {
                    for (at, &term) in terms.iter().enumerate().take(BLOCK) {
                        let is_rounded;
                        ([first[at], second[at], third[at], fourth[at]], is_rounded) = scale.units(term);
                        rounded += u64::from(is_rounded);
                    }
                },
            );
            for (at, &position) in positions.iter().enumerate().take(BLOCK) {
                let cell = &cells[position as usize];
                add_to_cell([first[at], second[at], third[at], fourth[at]], |place, word| {
                    let held = cell[place].load(Relaxed);
                    cell[place].store(held.wrapping_add(word), Relaxed);
                    held
                });
            }
        });
        counts(tally)[2].fetch_add(rounded, Relaxed);
        Ok(())
    }

    /// The same, while other threads may add too.
    ///
    /// # Errors
    /// As for that.
    pub fn add_shared(&self, tally: &SharedTally) -> Result<()> {
        self.check(scale(tally))?;
        self.for_each_block(|positions, terms| {
            positions.iter().zip(terms).for_each(|(&at, &term)| tally.add(at as usize, term));
        });
        Ok(())
    }

    fn check(&self, scale: Scale) -> Result<()> {
        let mut arrays = self.axes.iter().map(|it| &it.0).chain([&self.terms]).filter_map(PerValue::array);
        arrays.try_for_each(|it| it.check_on_host("the positions or the terms"))?;
        for (indices, len) in self.axes {
            let mut room = None;
            for (first, count) in self.blocks() {
                if let Some((at, index)) = first_refused(indices.wholes::<BLOCK>(first, count, &mut room), |it| it < *len) {
                    let is_unsigned = indices.array().is_some_and(|it| it.element.widened() == Element::U64);
                    let (at, index) = (first + at, if is_unsigned { index.into() } else { i128::from(index as i64) });
                    return Err(Error::parameter(OutOfRange(format!(
                        "term {at} has the position {index}, but that must be from 0 to {}",
                        len - 1
                    ))));
                }
            }
        }
        let mut room = None;
        for (first, count) in self.blocks() {
            if let Some((at, term)) = first_refused(self.terms.reals::<f64, BLOCK>(first, count, &mut room), |it| scale.holds(it)) {
                let (at, bound) = (first + at, scale.bound());
                return Err(Error::parameter(format!(
                    "term {at} is {term:e}, but must be finite and within the tally's bound, {bound:e}"
                )));
            }
        }
        Ok(())
    }

    /// Gives `add` the flat positions and the terms.
    fn for_each_block(&self, mut add: impl FnMut(&[u64], &[f64])) {
        let (mut rooms, mut room, mut flat) = (vec![None; self.axes.len()], None, [0; BLOCK]);
        for (first, count) in self.blocks() {
            let terms = self.terms.reals::<f64, BLOCK>(first, count, &mut room);
            if let ([(positions, _)], [room]) = (self.axes, &mut rooms[..]) {
                add(positions.wholes::<BLOCK>(first, count, room), terms);
                continue;
            }
            flat.fill(0);
            for ((indices, len), room) in self.axes.iter().zip(&mut rooms) {
                let indices = indices.wholes(first, count, room);
                flat.iter_mut().zip(indices).for_each(|(flat, index)| *flat = *flat * len + index);
            }
            add(&flat[..count], terms);
        }
    }

    fn blocks(&self) -> impl Iterator<Item = (u64, usize)> {
        (0..self.count).step_by(BLOCK).map(|first| (first as u64, BLOCK.min(self.count - first)))
    }
}

fn first_refused<T: Copy>(elements: &[T], holds: impl Fn(T) -> bool) -> Option<(u64, T)> {
    let all_hold = Cpu::single().vectors.run(
        #[inline(always)]
        || elements.iter().fold(true, |all, &it| all & holds(it)),
    );
    if all_hold { None } else { (0..).zip(elements.iter().copied()).find(|it| !holds(it.1)) }
}

impl std::fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for OutOfRange {}
