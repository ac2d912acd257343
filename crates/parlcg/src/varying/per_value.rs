//! What is given for one parameter.

use bytemuck::cast_slice;
use parlcg_core::internal::Number;

use crate::{Parameter, ValueType};

/// A parameter of a [`Varying`](crate::Varying): a number for all values, or an array with one for
/// each.
///
/// It converts from a number, and from a reference to a slice, `Vec` or
/// [`DeviceBuffer`](crate::DeviceBuffer). Those hold `f64`, or for a whole number `i64` or `u64`.
#[derive(Clone, Copy, Debug)]
pub struct PerValue<'a>(pub(crate) Given<'a>);

#[derive(Clone, Copy, Debug)]
pub enum Given<'a> {
    Number(Number),
    Array(Array<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Array<'a> {
    pub element_type: ValueType,
    pub len: usize,
    pub location: Location<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Location<'a> {
    Host(&'a [u64]),
    /// `queue` stands for the one that orders the use of the memory, unless the caller sees to that.
    Gpu {
        address: u64,
        queue: Option<usize>,
    },
}

impl<'a> From<Array<'a>> for PerValue<'a> {
    fn from(array: Array<'a>) -> Self {
        Self(Given::Array(array))
    }
}

impl<N: Into<Parameter>> From<N> for PerValue<'_> {
    fn from(number: N) -> Self {
        Self(Given::Number(number.into().0))
    }
}

macro_rules! impl_from {
    ($($element:ty => $tag:ident),+) => {$(
        impl<'a> From<&'a [$element]> for PerValue<'a> {
            fn from(elements: &'a [$element]) -> Self {
                let location = Location::Host(cast_slice(elements));
                Array { element_type: ValueType::$tag, len: elements.len(), location }.into()
            }
        }

        impl<'a> From<&'a Vec<$element>> for PerValue<'a> {
            fn from(elements: &'a Vec<$element>) -> Self {
                elements.as_slice().into()
            }
        }
    )+};
}
impl_from!(f64 => F64, i64 => I64, u64 => U64);
