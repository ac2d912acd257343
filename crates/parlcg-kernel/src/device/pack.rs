//! The entry points that read an array of any type and strides, or of weights.

use super::entry::ladder;
use super::memory::report;
use super::{thread, threads};
use crate::{Axis, Choices, Element, MOST_AXES, Pack, SumTile, TablePart};

/// Unless `error_index` is 0, lowers the `u64` there to the position of a negative number.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn pack_array(
    job: Pack,
    _: [Axis; MOST_AXES],
    array: *const u8,
    numbers: *mut u64,
    error_index: u64,
) {
    // SAFETY: the host passes such an array, and room for each number.
    unsafe {
        let store = |position: u64, number| numbers.add(position as usize).write(number);
        let share = (thread(), threads());
        // With its type and axes known, the commonest copy is as fast as memory.
        let negative = if job.axes == 0 && job.element.is_widened(job.as_real) {
            let job = Pack { element: Element::U64, axes: 0, as_real: false, ..job };
            let load = |offset| array.offset(offset as isize).cast::<u64>().read();
            job.run(|_| Axis { len: 1, stride: 8 }, share, load, store)
        } else {
            let (axis, load) = reader(job, array);
            job.run(axis, share, load, store)
        };
        report(error_index, negative.filter(|_| error_index != 0));
    }
}

/// If `words` is null, it only lowers the `u64` at `out` to the number of a refused row.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn choose_rows(
    weights: Pack,
    _: [Axis; MOST_AXES],
    array: *const u8,
    job: Choices,
    words: *const u64,
    out: *mut u64,
) {
    // SAFETY: the host passes such an array, and a word and room for each choice.
    unsafe {
        let ((axis, load), share) = (reader(weights, array), (thread(), threads()));
        let weight = |position| weights.number(&axis, &load, position);
        if words.is_null() {
            return report(out as u64, job.first_refused(share, weight));
        }
        let store = |row: u64, choice: u64| match job.is_narrow {
            true => out.cast::<u32>().add(row as usize).write(choice as u32),
            false => out.add(row as usize).write(choice),
        };
        job.run(share, weight, |row| words.add(row as usize).read(), store);
    }
}

/// The ways to an axis and to the element at an offset. The axes must be the kernel's second
/// parameter, and `array` an aligned array that has them.
#[inline(always)]
unsafe fn reader(job: Pack, array: *const u8) -> (impl Fn(usize) -> Axis, impl Fn(i64) -> u64) {
    // SAFETY: by the contract.
    let axes: &[Axis; MOST_AXES] = unsafe { ladder() };
    // SAFETY: as above.
    let load = move |offset: i64| unsafe {
        let element = array.offset(offset as isize);
        match job.element.size() {
            1 => element.read().into(),
            2 => element.cast::<u16>().read().into(),
            4 => element.cast::<u32>().read().into(),
            _ => element.cast::<u64>().read(),
        }
    };
    (move |at| axes[at % MOST_AXES], load)
}

#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn write_table(job: TablePart, table: *mut u64) {
    // SAFETY: the host passes the table, and no thread reads an entry that another writes.
    unsafe {
        let store = |position: u32, entry| table.add(position as usize).write(entry);
        job.run((thread(), threads()), |position| table.add(position as usize).read(), store);
    }
}

/// Runs each tile of `count` terms. If it `replaces` them, their running sums take their place.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn sum_tiles(
    count: u32,
    replaces: u32,
    terms: *mut f64,
    tiles: *mut SumTile,
) {
    if thread() >= count.div_ceil(SumTile::LEN) {
        return;
    }
    // SAFETY: the host passes the terms and their tiles, and each thread has its own of both.
    unsafe {
        let (tile, own) = (&mut *tiles.add(thread() as usize), (thread(), count));
        let term = |position: u32| terms.add(position as usize).read();
        match replaces {
            0 => tile.run(own, term, |_, _| ()),
            _ => tile.run(own, term, |position, sum| terms.add(position as usize).write(sum)),
        }
    }
}
