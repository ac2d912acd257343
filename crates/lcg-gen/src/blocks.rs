//! A job's outputs, in order, as blocks of bytes. From here on no code depends on their type.

use std::ops::ControlFlow;
use std::thread;

use parlcg::{Checksum, Cpu, Float, Value, ValueType, with_value_type};

use crate::failure::{Attempt, Failure, Result};
use crate::format;
use crate::hardware::Hardware;
use crate::job::Job;

/// Consecutive outputs.
pub struct Block<'a> {
    /// Little-endian.
    pub values: &'a [u8],
    pub count: u64,
    /// What was asked for, for each piece of `values` in order.
    pub pieces: Vec<Piece>,
}

pub struct Piece {
    pub text: Vec<u8>,
    pub checksum: Checksum,
}

/// What to work out for each block, in parallel, before it is consumed.
#[derive(Clone, Copy)]
pub struct Extras {
    pub text: bool,
    pub checksum: bool,
}

pub type Consumer<'a> = &'a mut dyn FnMut(Block) -> Result<ControlFlow<()>>;

impl Block<'_> {
    pub fn checksum(&self) -> Checksum {
        self.pieces.iter().map(|piece| piece.checksum).sum()
    }
}

/// Hands `consume` the outputs of `job`, until they end or it breaks off.
pub fn produce(job: &Job, hardware: &Hardware, extras: Extras, consume: Consumer) -> Result<()> {
    let mut run = Run { maker: Maker { job, hardware, extras }, consume };
    let ended = match (job.terms, job.source.value_type) {
        (None, value_type) => with_value_type!(value_type, T => run.values::<T>()),
        (Some(terms), ValueType::F32) => run.sums::<f32>(terms),
        (Some(terms), _) => run.sums::<f64>(terms),
    };
    match ended {
        Ok(()) | Err(Stop::Enough) => Ok(()),
        Err(Stop::Failed(failure)) => Err(failure),
    }
}

/// The checksum of `values`, which are the outputs of `job` from number `first` on.
pub fn checksum(job: &Job, cpu: Cpu, first: u64, values: &[u8]) -> Checksum {
    let (index, spacing) = (job.index_of(first), job.spacing());
    with_value_type!(job.output_type(), T => {
        cpu.checksum::<T>(index, spacing, bytemuck::cast_slice(values))
    })
}

enum Stop {
    Enough,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

struct Run<'a, 'c> {
    maker: Maker<'a>,
    consume: Consumer<'c>,
}

impl Run<'_, '_> {
    fn values<T: Value>(&mut self) -> Result<(), Stop> {
        let maker @ Maker { job, hardware, .. } = self.maker;
        hardware.devices.pipeline(
            &job.stream()?.typed::<T>()?,
            0..job.reach().into(),
            |first, values| maker.pieces(first as u64, bytemuck::cast_slice(values)),
            |_, values, pieces| self.deliver(values, pieces?),
        )
    }

    fn sums<T: Float>(&mut self, terms: u64) -> Result<(), Stop> {
        const MOST_SUMS: u64 = 1 << 20;
        let Maker { job, hardware, .. } = self.maker;
        // A fraction of a second's work, so that progress shows and a closed pipe is noticed.
        let budget =
            if hardware.has_gpu() { 1 << 37 } else { (hardware.cpu.threads() as u64) << 28 };
        let (stream, batch) = (job.stream()?.typed::<T>()?, (budget / terms).clamp(1, MOST_SUMS));
        let mut sums = Vec::new();
        for first in (0..job.reach()).step_by(batch as usize) {
            sums.resize(batch.min(job.reach() - first) as usize, 0.0);
            hardware.devices.sums(
                &stream,
                u128::from(first) * u128::from(terms),
                terms,
                &mut sums,
            )?;
            self.deliver(&sums, self.maker.pieces(first, bytemuck::cast_slice(&sums))?)?;
        }
        Ok(())
    }

    fn deliver<T: Value>(&mut self, values: &[T], pieces: Vec<Piece>) -> Result<(), Stop> {
        let block =
            Block { values: bytemuck::cast_slice(values), count: values.len() as u64, pieces };
        if (self.consume)(block)?.is_break() { Err(Stop::Enough) } else { Ok(()) }
    }
}

#[derive(Clone, Copy)]
struct Maker<'a> {
    job: &'a Job,
    hardware: &'a Hardware,
    extras: Extras,
}

impl Maker<'_> {
    /// A GPU's one thread brings large blocks, which are shared out; the CPU's threads do not.
    fn pieces(self, first: u64, values: &[u8]) -> Result<Vec<Piece>> {
        let worth_a_thread = if self.extras.text { 256 << 10 } else { 2 << 20 };
        let threads = (values.len() / worth_a_thread).min(self.hardware.cpu.threads());
        if threads < 2 || !(self.extras.text || self.extras.checksum) {
            return Ok(vec![self.piece(first, values)]);
        }
        let size = self.job.output_type().size();
        let each = (values.len() / size).div_ceil(threads);
        thread::scope(|scope| {
            let shares = values.chunks(each * size).zip((first..).step_by(each));
            let start = |(share, first)| {
                let piece = move || self.piece(first, share);
                thread::Builder::new().spawn_scoped(scope, piece).to("start", "a thread")
            };
            let running = shares.map(start).collect::<Result<Vec<_>>>()?;
            Ok(running.into_iter().map(|it| it.join().expect("formatting cannot fail")).collect())
        })
    }

    fn piece(self, first: u64, values: &[u8]) -> Piece {
        let Self { job, hardware, extras } = self;
        let mut piece = Piece { text: Vec::new(), checksum: Checksum::default() };
        if extras.text {
            piece.text = format::lines(job.output_type(), values);
        }
        if extras.checksum {
            piece.checksum = checksum(job, hardware.cpu, first, values);
        }
        piece
    }
}
