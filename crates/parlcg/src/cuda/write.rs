//! A draw into a GPU's memory, with its passes over any arrays of parameters.

use std::ffi::c_void;

use parlcg_kernel::{Half, MOST_PARAMETERS};

use super::buffer::DeviceBuffer;
use super::gpu::Gpu;
use super::launch::{Check, Columns, Words};
use super::operator::Operator;
use super::work::GpuWork;
use crate::array::Array;
use crate::error::require;
use crate::items::{Draws, IdList};
use crate::request::{Indices, Request, Source};
use crate::stream::{AnyDistribution, AnyStream};
use crate::varying::{Plan, refusal_of_weights};
use crate::{Error, Result, ValueType};

const RUNNING_ITEMS: &str = "a draw from items, since every replay would repeat its values: draw \
                             outside the graph, or from a parlcg.torch.Key whose child is taken \
                             within it by a tensor";

/// From this many values, a pass that leaps saves more than its launch takes.
const WORTH_STORING: usize = 1 << 22;

/// Room for a draw's values on a GPU.
pub struct GpuMemory<'a> {
    pub(super) work: &'a GpuWork<'a>,
    pub(super) address: u64,
    pub(crate) count: usize,
    /// Whether nobody sees it after an error, so that a draw may write while it checks.
    is_new: bool,
    operator: Option<Operator>,
    half: Option<Half>,
}

impl Gpu {
    /// Queues the filling of `out`, whose type is that of `request`.
    pub(super) fn write<T>(&self, request: &Request, out: &mut DeviceBuffer<T>) -> Result<u64> {
        let work = &GpuWork::on_own_queue(self.clone());
        let address = self.claim(out)?;
        // SAFETY: the buffer is this GPU's, with room for so many.
        unsafe { GpuMemory::new(work, address, out.len()) }.write(request)
    }

    /// # Safety
    /// As for [`Gpu::fill_raw`].
    pub(super) unsafe fn write_raw(
        &self,
        request: &Request,
        address: u64,
        count: usize,
        cuda_stream: *mut c_void,
    ) -> Result<u64> {
        // SAFETY: by the contract.
        unsafe {
            GpuMemory::new(&GpuWork::new(self, cuda_stream, None), address, count).write(request)
        }
    }
}

impl<'a> GpuMemory<'a> {
    /// The caller's memory.
    ///
    /// # Safety
    /// `address` must be as for [`Gpu::fill_raw`], with room for `count` values of the draw's type.
    pub unsafe fn new(work: &'a GpuWork<'a>, address: u64, count: usize) -> Self {
        Self { work, address, count, is_new: false, operator: None, half: None }
    }

    /// The same, if it `is_new`: if it holds nothing yet, and is given up when the draw fails.
    pub fn new_if(self, is_new: bool) -> Self {
        Self { is_new, ..self }
    }

    /// The same, for a draw from items that is an `operator`'s.
    ///
    /// # Safety
    /// Any key must be at its address, on this GPU.
    pub unsafe fn of_operator(self, operator: Option<Operator>) -> Self {
        Self { operator, ..self }
    }

    /// Room for as many of `half`, to which a draw of `f32` from items, without arrays, is rounded.
    pub fn of_halves(self, half: Option<Half>) -> Self {
        Self { half, ..self }
    }

    /// Queues the writing of the values of `request`, and returns its [`Request::steps_after`].
    pub(crate) fn write(&self, request: &Request) -> Result<u64> {
        let gpu = &self.work.gpu;
        if gpu.queue.is_borrowed {
            gpu.check_memory(request.value_type().size(), self.address, self.count)?;
        }
        let steps_taken = match request.source {
            Source::Items { steps_taken, .. } => Some(steps_taken),
            _ => None,
        };
        assert!(self.half.is_none() || (steps_taken.is_some() && request.plan.is_none()));
        if steps_taken.is_some() && !self.operator.is_some_and(|it| it.follows_replays) {
            gpu.queue.refuse_capture(RUNNING_ITEMS)?;
        }
        request.run(self.count as u64, |job| {
            let mut indices = self.with_lists_here(job.indices)?;
            if let (Indices::Items(draws), Some(steps_taken)) = (&mut indices, steps_taken) {
                draws.on_gpu.half = self.half;
                self.operator.inspect(|it| it.adopt(draws, steps_taken));
            }
            match job.plan {
                Some(plan) => self.vary(indices, plan),
                // SAFETY: the ids are here, and the memory has room for the values.
                None => unsafe { gpu.launcher().write(indices, self.address) },
            }
        })
    }

    /// Queues the writing of `count` words to working memory, and returns them too.
    pub(crate) fn write_words(&self, request: &Request, count: usize) -> Result<(u64, Array<'a>)> {
        let address = self.work.scratch(count * size_of::<u64>())?;
        let after = Self { address, count, ..*self }.write(request)?;
        // SAFETY: working memory lasts until the work is done.
        Ok((after, unsafe {
            Array::on_gpu(Array::element_of(ValueType::U64)?, count, &[], address)
        }?))
    }

    fn with_lists_here<'b>(&self, indices: Indices<'b>) -> Result<Indices<'b>> {
        let mut indices = match (indices, indices.ids()) {
            (Indices::Items(_), Some(IdList::Range(_))) | (_, None) => indices,
            (_, Some(ids)) => indices.with_ids(self.here(ids, "the ids")?),
        };
        if let Indices::Items(Draws { own_steps: Some(steps), .. }) = &mut indices {
            *steps = self.here(*steps, "the counts of steps")?;
        }
        Ok(indices)
    }

    /// `list` where this GPU can read it.
    fn here<'b>(&self, list: IdList<'b>, name: &str) -> Result<IdList<'b>> {
        let (gpu, count) = (&self.work.gpu, list.count());
        match list {
            IdList::Gpu { queue: Some(queue), .. } => gpu.check_owner(name, queue).map(|()| list),
            IdList::Gpu { address, .. } => {
                gpu.check_memory(size_of::<u64>(), address, count as usize).map(|()| list)
            }
            _ => {
                let address = self.work.upload(&list.on_host().unwrap_or_default())?;
                Ok(IdList::Gpu { address, count, queue: None })
            }
        }
    }

    /// Up to three passes: a check, an ordinary draw of the words, and one that gives each to its
    /// sampler. So a sampler needs one more kernel, and a family none. The last does the check too if the
    /// memory is new, and draws the words too if each has an item of its own.
    fn vary(&self, indices: Indices, plan: &Plan) -> Result<()> {
        let check = if self.operator.is_some() { Check::Fatal } else { Check::Awaited };
        if check == Check::Awaited {
            self.work.refuse_capture("arrays as parameters, since checking them waits")?;
        }
        if let Some(categories) = plan.categories {
            return self.choose(indices, plan, categories, check);
        }
        let (launcher, columns) = (self.work.gpu.launcher(), self.columns(plan)?);
        // SAFETY: the columns are this GPU's, with an element for each value. There is room for the
        // words, and each thread reads one before it writes its value.
        unsafe {
            let checks_first = !self.is_new && check == Check::Awaited;
            if checks_first {
                launcher.vary(&columns, Words::Nothing, self.address, check)?;
            }
            // Where the values are sorted by method, no thread can leap from item to item.
            let stores = plan.profile.has_two_methods && self.count >= WORTH_STORING;
            let words = match indices {
                Indices::Items(draws)
                    if draws.width == 1 && draws.on_gpu.key_address == 0 && !stores =>
                {
                    Words::Items(draws)
                }
                _ => {
                    let words = self.room_for_words(plan)?;
                    in_words_of_64_bits(indices, |indices| launcher.write(indices, words))?;
                    Words::Stored(words)
                }
            };
            launcher.vary(
                &columns,
                words,
                self.address,
                if checks_first { Check::Done } else { check },
            )
        }
    }

    /// The three passes, for a row of weights for each value.
    fn choose(&self, indices: Indices, plan: &Plan, categories: u32, check: Check) -> Result<()> {
        let (launcher, array) = (self.work.gpu.launcher(), plan.weights());
        let weights = (array, self.work.address_of(array)?);
        require!(
            self.is_apart_from(weights, plan.profile.value_type),
            "the weights share memory with the output"
        );
        // SAFETY: the weights are this GPU's.
        if let Some(row) = unsafe { launcher.refused_row(weights, plan, categories, check) }? {
            let (first, mut bits) = (row * u64::from(categories), vec![0; categories as usize]);
            let copy =
                self.work.packed(weights, first..first + u64::from(categories), true, None)?;
            // SAFETY: the copy is as long.
            unsafe { self.work.gpu.queue.download(copy, &mut bits) }?;
            return Err(refusal_of_weights(row, &bits));
        }
        let words = self.room_for_words(plan)?;
        // SAFETY: there is room for the words, and each thread reads one before it writes its value.
        unsafe {
            launcher.write(indices, words)?;
            launcher.choose(weights, plan, categories, (words, self.address))
        }
    }

    /// The words go where the values will, if they are as wide.
    fn room_for_words(&self, plan: &Plan) -> Result<u64> {
        let word_size = plan.profile.word_bits as usize / 8;
        let fits = word_size == plan.profile.value_type.size();
        if fits { Ok(self.address) } else { self.work.scratch(self.count * word_size) }
    }

    /// Whether the values leave alone the array whose first element is at `address`.
    pub(super) fn is_apart_from(&self, (array, address): (&Array, u64), of: ValueType) -> bool {
        let extent = Array::extent(array.element, array.len, array.axes);
        let [start, end] = [extent.start, extent.end].map(|it| address.wrapping_add_signed(it));
        let bytes = (self.count * of.size()) as u64;
        end <= self.address || self.address + bytes <= start
    }

    fn columns<'b>(&self, plan: &Plan<'b>) -> Result<Columns<'b>> {
        let mut columns = Columns { plan: *plan, addresses: [0; MOST_PARAMETERS] };
        for (at, array) in plan.arrays.iter().enumerate() {
            let Some(array) = *array else { continue };
            let positions = plan.first..plan.first + plan.job.count;
            let is_apart =
                |array: (&Array, u64)| self.is_apart_from(array, plan.profile.value_type);
            let column = self.work.column(&array.into(), positions, plan.is_real(at), is_apart)?;
            columns.addresses[at] = column.address;
            columns.plan.job.arguments[at].is_f32 = column.is_f32;
        }
        Ok(columns)
    }
}

/// Gives `write` the words at `indices`. No kernel stores those of 128 bits, so each is two `u64`.
fn in_words_of_64_bits(indices: Indices, write: impl FnOnce(Indices) -> Result<()>) -> Result<()> {
    if indices.mapping().profile().word_bits <= u64::BITS {
        return write(indices);
    }
    let mapping = &AnyDistribution::STANDARD.mapping(ValueType::U64)?;
    let halves_from = |stream: &AnyStream, first: u128| {
        require!(stream.stride() == 1, "on a GPU, 64-bit integers with arrays take no stride");
        let first = stream.original_index(first).checked_mul(2).ok_or_else(|| {
            Error::parameter("on a GPU, 64-bit integers with arrays end at index 2^127")
        })?;
        AnyStream::of(stream.generator().clone(), mapping.clone()).strided(first, 1)
    };
    match indices {
        Indices::Span(stream, span) => {
            let halves = halves_from(stream, span.first)?;
            write(Indices::Span(&halves, halves.span_from(0, 2 * u128::from(span.count))?))
        }
        Indices::Rows { stream, ids, width } => {
            write(Indices::Rows { stream: &halves_from(stream, 0)?, ids, width: 2 * width })
        }
        Indices::Items(draws) => {
            write(Indices::Items(Draws { mapping, width: 2 * draws.width, ..draws }))
        }
    }
}
