//! Arrays that are worked out from others, element by element.

use bytemuck::cast_slice_mut;
use parlcg_core::internal::Elementary;

use crate::array::Array;
use crate::draw::Destination;
use crate::error::require;
use crate::memory::zeroed;
use crate::request::{Items, Request, advance};
use crate::stream::{Mapping, values_in};
use crate::varying::PerValue;
use crate::{Result, Standard, ValueType};

/// What is worked out. Each array has an element for each result, or its words.
#[derive(Clone, Copy)]
pub enum Formula<'a> {
    /// A function of its two arguments, once they are rounded to the type of the results.
    Function(Elementary, [PerValue<'a>; 2]),
    /// Directions in so many dimensions, from 64-bit words in a row.
    Directions(usize, Array<'a>),
}

/// Writes the results of `formula`, as values of a type of floats.
///
/// # Errors
/// If the arrays are not where the results go, or a GPU fails.
pub fn compute(formula: &Formula, of: ValueType, destination: Destination) -> Result<()> {
    match destination {
        Destination::Host(devices, out) => devices.compute(formula, of, out),
        Destination::Gpu(memory) => memory.compute(formula, of),
    }
}

/// Gives each of `items` a row of its next directions. A stated width counts directions.
///
/// # Errors
/// As for a draw, and if there are no such directions.
pub fn draw_directions(
    items: &mut Items,
    (dimensions, of): (usize, ValueType),
    destination: Destination,
) -> Result<()> {
    require!((2..=3).contains(&dimensions), "a direction has 2 dimensions or 3, not {dimensions}");
    require!(of.is_float(), "a direction is f32 or f64, not {of}");
    let values = match &destination {
        Destination::Host(_, out) => values_in(out, of)?,
        Destination::Gpu(memory) => memory.count,
    };
    require!(
        values % dimensions == 0,
        "{values} values are no directions in {dimensions} dimensions"
    );
    let count = values / dimensions;
    let (mapping, each) = (Mapping::of(&Standard::<u64>::new()), dimensions - 1);
    advance(items, &mapping, None, count, |request| {
        let request = &Request { width: request.width.saturating_mul(each as u64), ..*request };
        match destination {
            Destination::Host(devices, out) => {
                let mut words = zeroed::<u64>(count * each)?;
                let after = devices.write(request, cast_slice_mut(&mut words))?;
                let words = Array::of_slice(Array::element_of(ValueType::U64)?, &words);
                devices.compute(&Formula::Directions(dimensions, words), of, out).map(|()| after)
            }
            Destination::Gpu(memory) => {
                let (after, words) = memory.write_words(request, count * each)?;
                memory.compute(&Formula::Directions(dimensions, words), of).map(|()| after)
            }
        }
    })
}
