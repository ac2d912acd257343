//! Elements of a permutation, many at a time.

use bytemuck::cast_slice_mut;
use parlcg_core::internal::Network;

use super::lanes::BLOCK;
use super::simd::Vectors;

/// Enough numbers that the vector units do not wait for their own products.
const TOGETHER: usize = 64;

/// Fills `out` with at most [`BLOCK`] elements of `size` bytes, from index `first` on and `stride`
/// apart. Returns the next such index.
pub fn write(
    vectors: Vectors,
    network: &Network,
    (first, stride): (u64, u64),
    size: usize,
    out: &mut [u8],
) -> u64 {
    let (count, mut numbers) = (out.len() / size, [0; BLOCK]);
    let index = |place: usize| first.wrapping_add(stride.wrapping_mul(place as u64));
    let numbers = &mut numbers[..count];
    numbers.iter_mut().enumerate().for_each(|(place, number)| *number = index(place));
    vectors.run(
        #[inline(always)]
        || walk(network, numbers),
    );
    if size == size_of::<u64>() {
        cast_slice_mut(out).copy_from_slice(numbers);
    } else {
        cast_slice_mut(out)
            .iter_mut()
            .zip(numbers)
            .for_each(|(to, from): (&mut u32, _)| *to = *from as u32);
    }
    index(count)
}

/// [`Network::at`] for each of `numbers`. Those that land beyond n go round again together.
#[inline(always)]
fn walk(network: &Network, numbers: &mut [u64]) {
    let (mut places, mut due): ([u16; BLOCK], _) =
        (std::array::from_fn(|it| it as u16), numbers.len());
    while due > 0 {
        let mut again = 0;
        for start in (0..due).step_by(TOGETHER) {
            let (mut lanes, some) = ([0; TOGETHER], start..due.min(start + TOGETHER));
            for (lane, &place) in lanes.iter_mut().zip(&places[some.clone()]) {
                *lane = numbers[usize::from(place)];
            }
            // A few stragglers take less time in a single vector.
            match lanes.first_chunk_mut::<16>() {
                Some(few) if some.len() <= few.len() => network.scramble(few),
                _ => network.scramble(&mut lanes),
            }
            for (at, number) in some.zip(lanes) {
                (numbers[usize::from(places[at])], places[again]) = (number, places[at]);
                again += usize::from(number >= network.count());
            }
        }
        due = again;
    }
}
