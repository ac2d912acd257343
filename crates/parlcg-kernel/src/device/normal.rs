//! The normal distribution's table, with its likeliest pieces in shared memory.

use core::arch::{asm, nvptx};

use parlcg_core::internal::{Context, Real, Unit, Word, normal, polynomial};

use super::memory::{read_shared, shared_address, write_shared};
use crate::{NormalTable, Staging};

/// The bytes of the widest read.
const CHUNK: u32 = 16;
/// From a chunk to the next in the same copy.
const CHUNK_SPACING: u32 = CHUNK * NormalTable::COPIES;

/// Copies the staged pieces to shared memory. They go in reverse, which is the order of their
/// prefixes, so that a prefix gives an address with no subtraction. Returns the shared address at
/// which this thread's copy ends.
///
/// # Safety
/// The whole block must call this together, and the launch must have the shared memory.
#[inline(always)]
pub unsafe fn stage(table: &NormalTable, staging: u32) -> u32 {
    if staging == Staging::Nothing as u32 {
        return 0;
    }
    // A piece has one chunk or a power of two of them.
    let (chunk_bits, last) =
        ((table.piece_bytes / CHUNK).trailing_zeros(), table.staged_pieces - 1);
    // SAFETY: by the contract, every slot is within both the table and shared memory, and the
    // whole block reaches the barrier.
    unsafe {
        let (shared, thread) = (shared_address(), nvptx::_thread_idx_x());
        let mut slot = thread;
        while slot < table.shared_bytes() / CHUNK {
            let place = (slot / NormalTable::COPIES) >> chunk_bits;
            let chunk = slot / NormalTable::COPIES - (place << chunk_bits);
            let own = read_global(table.address, ((last - place) << chunk_bits) + chunk);
            write_shared(shared + slot * CHUNK, own);
            slot += nvptx::_block_dim_x();
        }
        nvptx::_syncthreads();
        shared + table.shared_bytes() + thread % NormalTable::COPIES * CHUNK
    }
}

/// A sampler's context on a GPU. `normal` must be the table of the type that is asked for.
pub struct DeviceContext {
    pub normal: NormalTable,
    /// The address of the sampler's own table.
    pub table: u64,
    /// What [`stage`] returned.
    pub staged: u32,
    pub staging: u32,
    pub unit: Unit,
}

impl Context for DeviceContext {
    #[inline(always)]
    fn unit<F: Real>(&self, word: F::Bits) -> F {
        if F::Bits::BITS == 64 && self.unit != Unit::Truncated {
            return self.unit.of(word);
        }
        // Read as a float, the top bits count steps of the least subnormal. Unlike a CPU, a GPU
        // multiplies those at full speed, so this spares it a conversion.
        let digits = F::FRACTION_BITS + 1;
        let top = F::from_word(word >> (F::Bits::BITS - digits));
        top * (F::from_f64(1.0) / F::from_word(F::Bits::from(1) << digits))
    }

    #[inline(always)]
    fn normal<F: Real>(&self, word: F::Bits) -> F {
        let (index, x) = normal::locate::<F>(word);
        let piece = self.piece::<F>(index);
        // SAFETY: any bits are floats, and a piece is no longer than this.
        let coefficients: &[F] =
            unsafe { core::slice::from_raw_parts(piece.as_ptr().cast(), normal::terms::<F>()) };
        normal::mirror(word, polynomial(coefficients, x))
    }

    #[inline(always)]
    fn entry(&self, position: u32) -> u64 {
        let entry;
        // SAFETY: the host passes the sampler's table, which no kernel writes, and the sampler
        // stays within it.
        unsafe {
            asm!(
                "ld.global.nc.b64 {}, [{}];",
                out(reg64) entry, in(reg64) self.table + u64::from(position) * 8,
                options(pure, readonly, nostack),
            );
        }
        entry
    }

    #[inline(always)]
    fn byte(&self, position: u32) -> u32 {
        let byte;
        // SAFETY: as for an entry.
        unsafe {
            asm!(
                "ld.global.nc.u8 {}, [{}];",
                out(reg32) byte, in(reg64) self.table + u64::from(position),
                options(pure, readonly, nostack),
            );
        }
        byte
    }
}

impl DeviceContext {
    #[inline(always)]
    fn piece<F: Real>(&self, index: u32) -> [[u64; 2]; 4] {
        let chunks = normal::piece_bytes::<F>() / CHUNK;
        let is_staged = self.staging == Staging::Everything as u32
            || self.staging == Staging::Likeliest as u32 && index < self.normal.staged_pieces;
        let mut piece = [[0; 2]; 4];
        // SAFETY: the core's indices are within the table, and `stage` has copied those that count
        // as staged.
        unsafe {
            if is_staged {
                let (centre, spacing) = (normal::centre_prefix::<F>(), chunks * CHUNK_SPACING);
                let origin = self.staged.wrapping_sub((centre + 1) * spacing);
                let address = offset_by_prefix::<F>(origin, centre - index, spacing);
                for chunk in 0..chunks {
                    piece[chunk as usize] = read_shared(address + chunk * CHUNK_SPACING);
                }
            } else {
                let address = self.normal.address + u64::from(index) * u64::from(chunks * CHUNK);
                for chunk in 0..chunks {
                    piece[chunk as usize] = read_global(address, chunk);
                }
            }
        }
        piece
    }
}

/// `origin + prefix·spacing`. With the prefix left where the float has it, this is a single instruction,
/// but the compiler would first move it to the low bits.
#[inline(always)]
fn offset_by_prefix<F: Real>(origin: u32, prefix: u32, spacing: u32) -> u32 {
    let in_float = (F::FRACTION_BITS - normal::PIECE_BITS) % 32;
    let address;
    // SAFETY: this only computes.
    unsafe {
        asm!(
            "shr.u32 {0}, {1}, {2}; add.u32 {0}, {0}, {3};",
            out(reg32) address, in(reg32) prefix << in_float, in(reg32) in_float - spacing.ilog2(),
            in(reg32) origin,
            options(pure, nomem, nostack),
        );
    }
    address
}

#[inline(always)]
unsafe fn read_global(address: u64, chunk: u32) -> [u64; 2] {
    let (low, high);
    // SAFETY: the caller passes an aligned address in the table, which no kernel writes.
    unsafe {
        asm!(
            "ld.global.nc.v2.b64 {{{}, {}}}, [{}];",
            out(reg64) low, out(reg64) high, in(reg64) address + u64::from(chunk * CHUNK),
            options(pure, readonly, nostack),
        );
    }
    [low, high]
}
