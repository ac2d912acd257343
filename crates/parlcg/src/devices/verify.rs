//! Showing that different devices make the same values, or where they do not.

use std::collections::BTreeSet;
use std::ops::{Range, RangeBounds};
use std::time::{Duration, Instant};

use super::chunk::Chunk;
use super::crew::Worker;
use super::list::Devices;
use crate::backend::Backend;
use crate::stream::Span;
use crate::{Checksum, Device, Merge, Result, Stream, Value};

/// A range is summed in at most this many sections, so that a difference is narrowed to one.
const SECTIONS: u64 = 1024;
/// The values that are compared on the host at a time.
const BATCH: usize = 1 << 16;

/// Makes one range on several layouts of devices, and compares each with the first.
///
/// It sums what the real fill wrote, on the device. It also compares three values of every chunk
/// with plain scalar jumps, so layouts that are wrong in the same way do not pass.
///
/// ```
/// use parlcg::{Pcg64Dxsm, Standard, Stream, Verifier, prelude::*};
///
/// let stream = Stream::new(Pcg64Dxsm::seed_from_u64(1), Standard::<u32>::new());
/// let mut verifier = Verifier::new(&stream, 0..1_000_000)?;
/// for layout in ["1", "2", "7"] {
///     assert!(verifier.run(&layout.parse()?)?.difference.is_none());
/// }
/// # Ok::<(), parlcg::Error>(())
/// ```
#[derive(Debug)]
pub struct Verifier<T: Value> {
    stream: Stream<T>,
    span: Span,
    section_len: u64,
    baseline: Option<(Devices, Vec<Checksum>)>,
}

/// What one layout gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome<T> {
    /// The same as [`Devices::checksum`].
    pub checksum: Checksum,
    /// The time that making and summing the values took, without starting the GPUs.
    pub elapsed: Duration,
    /// The physical devices that made values.
    pub devices: Vec<Device>,
    /// The first wrong value, in this layout or the first one.
    pub difference: Option<Difference<T>>,
}

/// A value that a layout got wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference<T> {
    /// The layout.
    pub devices: Devices,
    /// The value's index before any striding.
    pub index: u128,
    /// Whether that is the first wrong value. If several were wrong but right when made again, it
    /// is only known that they lie shortly after `index`.
    pub exact: bool,
    /// The right value.
    pub expected: T,
    /// The wrong value, unless it was right when made again.
    pub found: Option<T>,
}

/// What a worker has seen.
struct Survey {
    device: Device,
    sections: Vec<Checksum>,
    /// The first section in which a spot check failed.
    suspect: Option<usize>,
}

impl<T: Value> Verifier<T> {
    /// A verifier for `range` of `stream`.
    ///
    /// # Errors
    /// If [`Stream::count`] refuses the range.
    pub fn new(stream: &Stream<T>, range: impl RangeBounds<u128>) -> Result<Self> {
        let span = stream.any().span(range)?;
        let section_len = span.count.div_ceil(SECTIONS).next_power_of_two().max(1 << 20);
        Ok(Self { stream: stream.clone(), span, section_len, baseline: None })
    }

    /// Makes the range on `devices`, and compares it with the first run.
    ///
    /// # Errors
    /// If a device fails outright, whatever [`Devices::with_failover`] says. Wrong values are in the [`Outcome`].
    pub fn run(&mut self, devices: &Devices) -> Result<Outcome<T>> {
        let devices = devices.for_chunks(self.span.count).with_failover(false);
        for &device in devices.list() {
            Backend::open(device, devices.cpu)?
                .prepare(&self.stream)
                .map_err(|it| it.about(device))?;
        }
        let started = Instant::now();
        let surveys = self.survey(&devices)?;
        let elapsed = started.elapsed();

        let mut sections = self.empty_sections();
        for survey in &surveys {
            sections.iter_mut().zip(&survey.sections).for_each(|(all, own)| all.merge(own));
        }
        let baseline = self.baseline.get_or_insert((devices.clone(), sections.clone())).clone();
        let differing = sections.iter().zip(&baseline.1).position(|(own, first)| own != first);
        let suspect = surveys.iter().filter_map(|survey| survey.suspect).chain(differing).min();
        let layouts =
            |section: usize| [(&devices, sections[section]), (&baseline.0, baseline.1[section])];
        let difference = suspect.map(|it| self.locate(it, layouts(it))).transpose()?;
        Ok(Outcome {
            checksum: sections.into_iter().sum(),
            elapsed,
            devices: Vec::from_iter(BTreeSet::from_iter(surveys.iter().map(|it| it.device))),
            difference,
        })
    }

    fn empty_sections(&self) -> Vec<Checksum> {
        vec![Checksum::default(); self.span.count.div_ceil(self.section_len) as usize]
    }

    /// The positions in the range of the values of `section`.
    fn positions(&self, section: usize) -> Range<u64> {
        let start = section as u64 * self.section_len;
        start..start + self.section_len.min(self.span.count - start)
    }

    /// The sections that `chunk` reaches into, each with its share of the chunk.
    fn sections<'a>(&self, chunk: Chunk<'a, T>) -> impl Iterator<Item = (usize, Chunk<'a, T>)> {
        let start = (chunk.first() - self.span.first) as u64;
        let end = start + chunk.count() as u64;
        (start / self.section_len..end.div_ceil(self.section_len)).map(move |section| {
            let Range { start: from, end: to } = self.positions(section as usize);
            let within = |position: u64| (position.clamp(start, end) - start) as usize;
            (section as usize, chunk.slice(within(from)..within(to)))
        })
    }

    fn survey(&self, devices: &Devices) -> Result<Vec<Survey>> {
        let init = |worker: &Worker| {
            Ok(Survey { device: worker.device(), sections: self.empty_sections(), suspect: None })
        };
        devices.fold_span(&self.stream, self.span, init, |survey, chunk| {
            for (section, share) in self.sections(chunk) {
                let checksum = share.checksum()?;
                survey.sections[section].merge(&checksum);
                if survey.suspect.is_none() && !self.passes_spot_checks(share, checksum)? {
                    survey.suspect = Some(section);
                }
            }
            Ok(())
        })
    }

    fn passes_spot_checks(&self, chunk: Chunk<T>, checksum: Checksum) -> Result<bool> {
        let anywhere = (u128::from(checksum) % chunk.count() as u128) as usize;
        for position in [0, anywhere, chunk.count() - 1] {
            let spot = chunk.slice(position..position + 1);
            if bits(spot.to_vec()?[0]) != self.stream.any().by_scalar_jump(spot.first()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first wrong value of `section`, given each layout's checksum of it.
    fn locate(&self, section: usize, layouts: [(&Devices, Checksum); 2]) -> Result<Difference<T>> {
        let span = self.span.part(self.positions(section));
        let right: Checksum = self.right_terms(span).map(|(_, term)| term).sum();
        let mut differences = Vec::new();
        for (devices, checksum) in layouts.into_iter().filter(|layout| layout.1 != right) {
            differences.push(match self.make_again(devices, section)? {
                Some((index, found)) => self.difference(devices, index, true, Some(found)),
                None => {
                    // If one value was wrong, putting its right term back leaves a single term.
                    let original = |index| self.stream.any().original_index(index);
                    let lone = self.right_terms(span).find(|&(index, term)| {
                        (checksum - right + term).is_of_a_value_at(original(index))
                    });
                    self.difference(
                        devices,
                        lone.map_or(span.first, |it| it.0),
                        lone.is_some(),
                        None,
                    )
                }
            });
        }
        let first = differences.into_iter().min_by_key(|difference| difference.index);
        Ok(first.unwrap_or_else(|| self.difference(layouts[0].0, span.first, false, None)))
    }

    /// Makes the whole range again, so that the same launches recur, and reads `section`.
    fn make_again(&self, devices: &Devices, section: usize) -> Result<Option<(u128, T)>> {
        let compare = |wrong: &mut Option<(u128, T)>, chunk: Chunk<T>| {
            for (_, share) in self.sections(chunk).filter(|it| it.0 == section) {
                for start in (0..share.count()).step_by(BATCH) {
                    if wrong.is_none() {
                        let batch = share.slice(start..share.count().min(start + BATCH));
                        let span = Span { first: batch.first(), count: batch.count() as u64 };
                        let mut pairs = self.right_values(span).zip(batch.to_vec()?);
                        let first = pairs.find(|&((_, right), found)| bits(right) != bits(found));
                        *wrong = first.map(|((index, _), found)| (index, found));
                    }
                }
            }
            Ok(())
        };
        let wrong = devices.fold_span(&self.stream, self.span, |_| Ok(None), compare)?;
        Ok(wrong.into_iter().flatten().min_by_key(|it| it.0))
    }

    /// Each index of `span` and its value, by plain stepping, which no layout uses.
    fn right_values(&self, span: Span) -> impl Iterator<Item = (u128, T)> {
        (0..span.count).step_by(BATCH).flat_map(move |start| {
            let mut values = vec![T::default(); (span.count - start).min(BATCH as u64) as usize];
            self.stream
                .any()
                .seeker()
                .fill(span.index(start), bytemuck::cast_slice_mut(&mut values));
            values.into_iter().zip(start..).map(move |(value, at)| (span.index(at), value))
        })
    }

    fn right_terms(&self, span: Span) -> impl Iterator<Item = (u128, Checksum)> {
        let term =
            |index, value| Checksum::of_value(self.stream.any().original_index(index), value);
        self.right_values(span).map(move |(index, value)| (index, term(index, value)))
    }

    fn difference(
        &self,
        devices: &Devices,
        index: u128,
        exact: bool,
        found: Option<T>,
    ) -> Difference<T> {
        let (index, expected) = (self.stream.any().original_index(index), self.stream.at(index));
        Difference { devices: devices.clone(), index, exact, expected, found }
    }
}

/// Floats are compared by their bits, so that -0 is not 0.
fn bits(value: impl Value) -> u128 {
    value.to_word().into()
}
