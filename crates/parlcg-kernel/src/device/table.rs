//! The normal distribution's table, with its likeliest pieces in shared memory.

use core::arch::{asm, global_asm, nvptx};

use parlcg_core::internal::{Pieces, Real, normal};

use crate::{Staging, Table};

global_asm!(".extern .shared .align 16 .b8 staged_table[];");

/// The bytes of the widest read.
const CHUNK: u32 = 16;
/// From a chunk to the next in the same copy.
const CHUNK_SPACING: u32 = CHUNK * Table::COPIES;

/// One thread's view of the table.
pub struct DevicePieces {
    table: Table,
    /// The shared address of this thread's copy.
    copy: u32,
}

impl DevicePieces {
    /// Copies the staged pieces, of `piece_bytes` each, to shared memory. They go in reverse, which
    /// is the order of their keys, so that a key gives an address with no subtraction.
    ///
    /// # Safety
    /// The whole block must call this together. `table` must be the table of the type that will be
    /// read, and the launch must have the shared memory for its staged pieces.
    #[inline(always)]
    pub unsafe fn stage(table: Table, piece_bytes: u32) -> Self {
        // SAFETY: by the contract, every slot is within both the table and shared memory, and the
        // whole block reaches the barrier.
        unsafe {
            let shared: u32;
            asm!("mov.u32 {}, staged_table;", out(reg32) shared, options(pure, nomem, nostack));
            let thread = nvptx::_thread_idx_x();
            if table.staging != Staging::Nothing {
                let (mut slot, chunks, last) =
                    (thread, piece_bytes / CHUNK, table.staged_pieces - 1);
                while slot < table.staged_pieces * chunks * Table::COPIES {
                    let (place, chunk) =
                        (slot / Table::COPIES / chunks, slot / Table::COPIES % chunks);
                    let [low, high] = read_global(table.address, (last - place) * chunks + chunk);
                    asm!(
                        "st.shared.v2.b64 [{}], {{{}, {}}};",
                        in(reg32) shared + slot * CHUNK, in(reg64) low, in(reg64) high,
                        options(nostack),
                    );
                    slot += nvptx::_block_dim_x();
                }
                nvptx::_syncthreads();
            }
            Self { table, copy: shared + thread % Table::COPIES * CHUNK }
        }
    }
}

impl Pieces for DevicePieces {
    #[inline(always)]
    fn get<F: Real>(&self, index: u32) -> F::Piece {
        let chunks = size_of::<F::Piece>() as u32 / CHUNK;
        let staged = match self.table.staging {
            Staging::Nothing => false,
            Staging::Likeliest => index < self.table.staged_pieces,
            Staging::Everything => true,
        };
        let mut piece = [[0; 2]; 4];
        // SAFETY: the core's indices are within the table, `stage` has copied those that count as
        // staged, and a piece is `chunks` chunks of plain floats.
        unsafe {
            if staged {
                let (centre, spacing) = (normal::centre_key::<F>(), chunks * CHUNK_SPACING);
                let first_key = centre + 1 - self.table.staged_pieces;
                let origin = self.copy.wrapping_sub(first_key * spacing);
                let address = offset_by_key::<F>(origin, centre - index, spacing);
                for chunk in 0..chunks {
                    piece[chunk as usize] = read_shared(address + chunk * CHUNK_SPACING);
                }
            } else {
                let address = self.table.address + u64::from(index) * u64::from(chunks * CHUNK);
                for chunk in 0..chunks {
                    piece[chunk as usize] = read_global(address, chunk);
                }
            }
            core::mem::transmute_copy(&piece)
        }
    }
}

/// `origin + key·spacing`. With the key left where the float has it, this is a single instruction,
/// but the compiler would first move it to the low bits.
#[inline(always)]
fn offset_by_key<F: Real>(origin: u32, key: u32, spacing: u32) -> u32 {
    let in_float = (F::FRACTION_BITS - normal::PIECE_BITS) % 32;
    let address;
    // SAFETY: this only computes.
    unsafe {
        asm!(
            "shr.u32 {0}, {1}, {2}; add.u32 {0}, {0}, {3};",
            out(reg32) address, in(reg32) key << in_float, in(reg32) in_float - spacing.ilog2(),
            in(reg32) origin,
            options(pure, nomem, nostack),
        );
    }
    address
}

/// In `asm!`, because the compiler splits a read of 16 bytes in two.
#[inline(always)]
unsafe fn read_shared(address: u32) -> [u64; 2] {
    let (low, high);
    // SAFETY: the caller passes an aligned address in shared memory.
    unsafe {
        asm!(
            "ld.shared.v2.b64 {{{}, {}}}, [{}];",
            out(reg64) low, out(reg64) high, in(reg32) address,
            options(pure, readonly, nostack),
        );
    }
    [low, high]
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
