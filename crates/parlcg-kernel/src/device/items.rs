//! The entry points that draw from a key's items.

use core::arch::nvptx;

use bytemuck::cast;
use parlcg_core::internal::{ItemJumps, ItemZero, Word};

use super::entry::{DeviceMemory, kernel, sampler};
use super::half::{MaybeHalves, is_halved};
use super::memory::{prefetch, read_shared, shared_address, write_shared};
use super::{thread, threads};
use crate::{AnyRows, Constants, ItemList, Middles, RangeRows, Sampling, Shuffles, Sink};

/// The first state of `row`. The shared address of any list of [`Middles`] is `middles`.
///
/// # Safety
/// The tables must be there, and each list must have an element for `row` and for `next_row`.
#[inline(always)]
pub unsafe fn start(
    (zero, list): (&ItemZero, &ItemList),
    middles: Option<u32>,
    row: u64,
    next_row: Option<u64>,
) -> u128 {
    // SAFETY: by the contract.
    unsafe {
        let [item_jumps, own_jumps] = tables(list);
        let reach = |id: u64| match middles {
            _ if id & list.refused_bits != 0 => nvptx::trap(),
            Some(at) => Middles::reach(zero, item_jumps, id, |it| cast(read_shared(at + 16 * it))),
            None => zero.state_of(item_jumps, id),
        };
        list.start((zero, own_jumps), row, reach, |address| {
            next_row.inspect(|next| prefetch(address + 8 * next));
            (address as *const u64).add(row as usize).read()
        })
    }
}

#[inline(always)]
unsafe fn tables<'a>(list: &ItemList) -> [&'a ItemJumps; 2] {
    // SAFETY: the host passes the tables.
    unsafe { [&*(list.item_jumps as *const _), &*(list.own_jumps as *const _)] }
}

/// Item 0 of the key in the GPU's memory, with which that key starts.
#[inline(always)]
unsafe fn key_of(list: &ItemList) -> ItemZero {
    // SAFETY: the host passes the key.
    unsafe { (list.key as *const ItemZero).read() }
}

/// Lists the states of the [`Middles`] at the shared `address`. The whole block must call this together.
#[inline(always)]
unsafe fn list_middles(zero: &ItemZero, table: &ItemJumps, address: u32) -> u32 {
    // SAFETY: by the contract, and the host gives the launch room for them.
    unsafe {
        let mut place = nvptx::_thread_idx_x();
        while place < Middles::COUNT {
            write_shared(address + 16 * place, cast(Middles::state(zero, table, place)));
            place += nvptx::_block_dim_x();
        }
        nvptx::_syncthreads();
    }
    address
}

#[inline(always)]
unsafe fn rows<W: Word, B: Word>(
    sampling: Sampling,
    job: AnyRows<W>,
    list: ItemList,
    values: *mut B,
) {
    // SAFETY: this is the start of the kernel, and the host passes the tables and the lists.
    unsafe {
        let ([item_jumps, own_jumps], sample) = (tables(&list), sampler(sampling));
        let after_normals = shared_address() + sampling.normal.shared_bytes();
        let Constants { width, middles, has_key, .. } = Constants::in_ptx();
        let job = if has_key == 1 { job.of_key(&key_of(&list)) } else { job };
        let middles = (middles == 1).then(|| list_middles(job.zero(), item_jumps, after_normals));
        let start = |row, next_row| start((job.zero(), &list), middles, row, next_row);
        // If the choice were within the loop, the driver would not unroll a row.
        if is_halved::<B>() {
            let store = |position, value| MaybeHalves(values).store(position, value);
            job.knowing(width).run(own_jumps, thread(), sample, start, store);
        } else {
            let store = |position, value| DeviceMemory(values).store(position, value);
            job.knowing(width).run(own_jumps, thread(), sample, start, store);
        }
    }
}

#[inline(always)]
unsafe fn range<W: Word, B: Word>(
    sampling: Sampling,
    job: RangeRows<W, B>,
    list: ItemList,
    values: *mut B,
) {
    // SAFETY: this is the start of the kernel, and the host passes the tables.
    unsafe {
        let job = if Constants::in_ptx().has_key == 1 { job.of_key(&key_of(&list)) } else { job };
        job.run(tables(&list), thread(), sampler(sampling), &mut MaybeHalves(values))
    }
}

macro_rules! kernels {
    ($($W:ident => $B:ident),+) => {$(
        kernel!(rows::<$W, $B>(job: AnyRows<$W>, list: ItemList, values: *mut $B) as key $W $B);
        kernel!(range::<$W, $B>(
            job: RangeRows<$W, $B>, list: ItemList, values: *mut $B
        ) as key $W $B);
    )+};
}
kernels!(u32 => u32, u64 => u32, u64 => u64, u128 => u64);

macro_rules! shuffles {
    ($($name:ident: $B:ty),+) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "ptx-kernel" fn $name(mut job: Shuffles, list: ItemList, values: *mut $B) {
            if list.key != 0 {
                // SAFETY: the host passes the key.
                job.rows = job.rows.of_key(&unsafe { key_of(&list) });
            }
            let store = |position, value| DeviceMemory(values).store(position, value);
            // SAFETY: the host passes the tables and the lists.
            let start = |row| unsafe { start((&job.rows.zero, &list), None, row, None) };
            job.run((thread(), threads()), start, store);
        }
    )+};
}
shuffles!(shuffles_u32: u32, shuffles_u64: u64);
