//! Terms in arrays, and adding them on the host.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parlcg_core::internal::tally::{Cell, Scale, add_units, cells, counts, scale};
use parlcg_kernel::{Element, MOST_TALLY_AXES};

use crate::cpu::{Cpu, prefetch};
use crate::error::require;
use crate::varying::PerValue;
use crate::{Error, Result, SharedTally};

const BLOCK: usize = 256;
const MOST_CACHED_CELLS: usize = 1 << 14;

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
        let mut lens =
            axes.iter().map(|it| &it.0).chain([&terms]).filter_map(|it| Some(it.array()?.len));
        let count = lens.next().unwrap_or(1);
        require!(lens.all(|it| it == count), "there must be as many positions as terms");
        Ok(Self { axes, terms, count })
    }

    /// Adds them all or none, to a tally with those axes, to which no other thread is adding.
    ///
    /// # Errors
    /// If one is out of range, or an array is on a GPU.
    pub fn add_alone(&self, tally: &SharedTally) -> Result<()> {
        self.add_by(tally, |cell, units| {
            let mut sum = 0;
            for (word, more) in cell.iter().zip(units) {
                sum = (sum >> 64) + u128::from(word.load(Relaxed)) + u128::from(more);
                word.store(sum as u64, Relaxed);
            }
        })
    }

    /// The same, while other threads may add too.
    ///
    /// # Errors
    /// As for that.
    pub fn add_shared(&self, tally: &SharedTally) -> Result<()> {
        self.add_by(tally, add_units)
    }

    fn add_by(&self, tally: &SharedTally, add: impl Fn(&[AtomicU64; 4], Cell)) -> Result<()> {
        let mut arrays =
            self.axes.iter().map(|it| &it.0).chain([&self.terms]).filter_map(PerValue::array);
        arrays.try_for_each(|it| it.check_on_host("the positions or the terms"))?;
        let (scale, cells, vectors) = (scale(tally), cells(tally), Cpu::single().vectors);
        let mut planes = [[0; BLOCK]; 4];
        let mut add_all = |sign: f64| {
            let mut rounded = 0;
            self.for_each_block(scale, |positions, terms| {
                rounded += vectors.run(
                    #[inline(always)]
                    || write_units(scale, sign, terms, &mut planes),
                );
                if cells.len() > MOST_CACHED_CELLS {
                    positions
                        .iter()
                        .for_each(|&it| prefetch(cells.as_ptr().wrapping_add(it as usize)));
                }
                let [a, b, c, d] = &planes;
                for (at, &position) in (0..BLOCK).zip(positions) {
                    // The processor by itself fetches the next block only once it is waiting for it.
                    prefetch(positions.as_ptr().wrapping_add(at + BLOCK));
                    prefetch(terms.as_ptr().wrapping_add(at + BLOCK));
                    add(&cells[position as usize], [a[at], b[at], c[at], d[at]]);
                }
            })
            .map(|()| rounded)
        };
        // Taking terms back is exact, and stops at the same place. It spares good ones a pass.
        let rounded = add_all(1.0).or_else(|refusal| add_all(-1.0).and(Err(refusal)))?;
        counts(tally)[2].fetch_add(rounded, Relaxed);
        Ok(())
    }

    /// Gives `add` the flat positions and the terms, until it comes to a block with a bad one.
    fn for_each_block(&self, scale: Scale, mut add: impl FnMut(&[u64], &[f64])) -> Result<()> {
        let (mut rooms, mut room, mut flat) = (vec![None; self.axes.len()], None, [0; BLOCK]);
        for first in (0..self.count).step_by(BLOCK) {
            let (first, count) = (first as u64, BLOCK.min(self.count - first));
            let terms = self.terms.reals::<f64, BLOCK>(first, count, &mut room);
            if let Some((at, term)) = first_refused(first, terms, move |it| scale.holds(it)) {
                return Err(Error::parameter(format!(
                    "term {at} is {term:e}, but must be finite and within the tally's bound, {:e}",
                    scale.bound()
                )));
            }
            if let ([axis], [room]) = (self.axes, &mut rooms[..]) {
                add(checked(axis, first, axis.0.wholes::<BLOCK>(first, count, room))?, terms);
                continue;
            }
            flat.fill(0);
            for (axis, room) in self.axes.iter().zip(&mut rooms) {
                let places = checked(axis, first, axis.0.wholes(first, count, room))?;
                flat.iter_mut()
                    .zip(places)
                    .for_each(|(flat, place)| *flat = *flat * axis.1 + place);
            }
            add(&flat[..count], terms);
        }
        Ok(())
    }
}

/// Puts each word of the terms' units in a plane of its own, and counts the terms that are rounded.
#[inline(always)]
fn write_units(scale: Scale, sign: f64, terms: &[f64], planes: &mut [[u64; BLOCK]; 4]) -> u64 {
    let ([a, b, c, d], mut rounded) = (planes, 0);
    for at in 0..terms.len().min(BLOCK) {
        let is_rounded;
        ([a[at], b[at], c[at], d[at]], is_rounded) = scale.units(sign * terms[at]);
        rounded += u64::from(is_rounded);
    }
    rounded
}

/// `places`, which are those along an axis from the term `first` on.
fn checked<'a>(
    &(given, len): &(PerValue, u64),
    first: u64,
    places: &'a [u64],
) -> Result<&'a [u64]> {
    let Some((at, place)) = first_refused(first, places, move |it| it < len) else {
        return Ok(places);
    };
    let is_unsigned = given.array().is_some_and(|it| it.element.widened() == Element::U64);
    let place = if is_unsigned { place.into() } else { i128::from(place as i64) };
    Err(Error::parameter(OutOfRange(format!(
        "term {at} has the position {place}, but that must be from 0 to {}",
        len - 1
    ))))
}

fn first_refused<T: Copy>(
    first: u64,
    elements: &[T],
    holds: impl Fn(T) -> bool,
) -> Option<(u64, T)> {
    let all_hold = Cpu::single().vectors.run(
        #[inline(always)]
        || elements.iter().fold(true, |all, &it| all & holds(it)),
    );
    if all_hold { None } else { (first..).zip(elements.iter().copied()).find(|it| !holds(it.1)) }
}

impl std::fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for OutOfRange {}
