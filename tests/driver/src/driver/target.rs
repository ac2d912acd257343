//! The memory that a generating kernel writes.

use bytemuck::{bytes_of, cast_slice};
use parlcg_core::internal::Word;
use parlcg_kernel::Sink;

use super::gpu::Gpu;
use super::launch::Launch;
use super::memory::Region;
use super::{Status, cues, demand};

/// Where a kernel is to store its values.
pub struct Target {
    gpu: &'static Gpu,
    address: u64,
    region: Region,
}

/// The same while it runs.
pub struct Recorder<'a> {
    bytes: &'a mut [u8],
    /// The end of the furthest store, which may lie past `bytes`.
    end: usize,
    has_groups: bool,
}

impl Target {
    pub fn take(launch: &mut Launch) -> Status<Self> {
        let address = launch.arguments.take()?;
        Self::at(launch, address)
    }

    pub fn at(&Launch { gpu, .. }: &Launch, address: u64) -> Status<Self> {
        Ok(Self { gpu, address, region: gpu.region(address, 0)? })
    }

    pub fn store(&self, size: usize, kernel: &dyn Fn(&mut Recorder)) -> Status {
        self.region.with(|bytes| {
            let mut memory = Recorder { bytes, end: 0, has_groups: false };
            kernel(&mut memory);
            let Recorder { bytes, end, has_groups } = memory;
            demand!(end <= bytes.len(), "a kernel wrote {end} bytes where {} fit", bytes.len());
            let alignment = if has_groups { 16 } else { size as u64 };
            demand!(self.address.is_multiple_of(alignment), "a kernel's stores are misaligned");
            cues::corrupt(self.gpu, &mut bytes[..end], size);
            cues::watch((end / size) as u64, self.gpu.multiprocessors())
        })
    }
}

impl Recorder<'_> {
    #[inline(always)]
    fn put(&mut self, start: usize, bytes: &[u8]) {
        self.end = self.end.max(start + bytes.len());
        if let Some(room) = self.bytes.get_mut(start..start + bytes.len()) {
            room.copy_from_slice(bytes);
        }
    }
}

impl<W: Word> Sink<W> for Recorder<'_> {
    #[inline(always)]
    fn store_group(&mut self, position: u64, group: W::Group) {
        self.has_groups = true;
        self.put(position as usize * size_of::<W>(), cast_slice(group.as_ref()));
    }

    #[inline(always)]
    fn store(&mut self, position: u64, value: W) {
        self.put(position as usize * size_of::<W>(), bytes_of(&value));
    }
}
