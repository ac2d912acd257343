//! What is given for one parameter.

use bytemuck::{Pod, try_cast_slice};
use parlcg_core::Float;
use parlcg_core::internal::Number;
use parlcg_kernel::Element;

use crate::array::{Array, Location};
use crate::stream::Parameter;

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
    /// An array, and what is added to each of its elements if they are whole numbers.
    Array(Array<'a>, i128),
}

impl<'a> From<Array<'a>> for PerValue<'a> {
    fn from(array: Array<'a>) -> Self {
        Self(Given::Array(array, 0))
    }
}

impl<'a> PerValue<'a> {
    /// Its array, unless it is one number.
    pub(crate) fn array(&self) -> Option<&Array<'a>> {
        if let Given::Array(array, _) = &self.0 { Some(array) } else { None }
    }

    /// Whether it holds no floats.
    pub(crate) fn is_whole(&self) -> bool {
        match self.0 {
            Given::Number(number) => matches!(number, Number::Whole(_)),
            Given::Array(array, _) => array.element.widened() != Element::F64 || array.len == 0,
        }
    }

    /// If it is one number, its bits as an `f64` or in two's complement. One that is too large for
    /// that is 2^63.
    pub(crate) fn number(&self, as_real: bool) -> u64 {
        match self.0 {
            Given::Number(Number::Real(real)) => real.to_bits(),
            Given::Number(Number::Whole(whole)) if as_real => (whole as f64).to_bits(),
            Given::Number(Number::Whole(whole)) => i64::try_from(whole).unwrap_or(i64::MIN) as u64,
            Given::Array(..) => 0,
        }
    }

    /// Up to `N` elements from position `first` on, as whole numbers. Any array must be on the host.
    /// `room` is for this one alone, and holds them if they do not lie so.
    pub(crate) fn wholes<'b, const N: usize>(
        &'b self,
        first: u64,
        len: usize,
        room: &'b mut Option<[u64; N]>,
    ) -> &'b [u64] {
        let own = self.array().and_then(|it| it.is_widened(false).then_some(it.element));
        self.elements(own, (first, len), room, false, |it| it)
    }

    /// The same, rounded to `F`.
    pub(crate) fn reals<'b, F: Float, const N: usize>(
        &'b self,
        first: u64,
        len: usize,
        room: &'b mut Option<[F; N]>,
    ) -> &'b [F] {
        self.elements(Array::element_of(F::TYPE).ok(), (first, len), room, true, |it| {
            F::from_f64(f64::from_bits(it))
        })
    }

    fn elements<'b, T: Pod, const N: usize>(
        &'b self,
        own: Option<Element>,
        (first, len): (u64, usize),
        room: &'b mut Option<[T; N]>,
        as_real: bool,
        convert: impl Fn(u64) -> T,
    ) -> &'b [T] {
        let Some(array) = self.array() else {
            return &room.get_or_insert_with(|| [convert(self.number(as_real)); N])[..len];
        };
        if let (Location::Host(bytes), [], true) =
            (array.location, array.axes, own == Some(array.element))
            && let Ok(elements) = try_cast_slice(bytes)
        {
            return &elements[first as usize..][..len];
        }
        let (mut widened, room) = ([0; N], &mut room.get_or_insert([T::zeroed(); N])[..len]);
        array.read(first, as_real, &mut widened[..len]);
        room.iter_mut().zip(widened).for_each(|(to, from)| *to = convert(from));
        room
    }
}

/// Whole numbers that are each greater by `amount`. They need not fit 64 bits then.
pub fn raised(PerValue(given): PerValue, amount: i128) -> PerValue {
    PerValue(match given {
        Given::Number(Number::Whole(whole)) => Given::Number(Number::Whole(whole + amount)),
        Given::Array(array, added) => Given::Array(array, added + amount),
        real => real,
    })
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
                Array::of_slice(Element::$tag, elements).into()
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
