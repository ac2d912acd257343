//! One array, and reading it on the host.

use std::ops::Range;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use parlcg_kernel::{Axis, Element};

use crate::error::require;
use crate::{Error, Result, ValueType};

/// `len` elements in a sequence.
#[derive(Clone, Copy, Debug)]
pub struct Array<'a> {
    pub(crate) element: Element,
    pub(crate) len: usize,
    /// The innermost first. There are none if the elements lie in a row.
    pub(crate) axes: &'a [Axis],
    pub(crate) location: Location<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Location<'a> {
    /// All the bytes in its [`Array::extent`].
    Host(&'a [u8]),
    /// The address is that of the first element. `queue` stands for the one that orders the use of
    /// the memory, unless the caller sees to that.
    Gpu { address: u64, queue: Option<usize> },
}

impl<'a> Array<'a> {
    /// The bytes that such an array spans, counted from its first element.
    pub fn extent(element: Element, len: usize, axes: &[Axis]) -> Range<i64> {
        let size = element.size() as i64;
        if axes.is_empty() || len == 0 {
            return 0..len as i64 * size;
        }
        let reaches = axes.iter().map(|it| (it.len as i64 - 1) * it.stride);
        reaches.fold(0..size, |all, it| all.start + it.min(0)..all.end + it.max(0))
    }

    /// An array on the host. `bytes` are those of its [`Array::extent`].
    pub fn on_host(element: Element, len: usize, axes: &'a [Axis], bytes: &'a [u8]) -> Self {
        Self { element, len, axes, location: Location::Host(bytes) }
    }

    pub(crate) fn of_slice<T: Pod>(element: Element, elements: &'a [T]) -> Self {
        Self::on_host(element, elements.len(), &[], cast_slice(elements))
    }

    /// The type of values that these elements are, if there is one.
    pub fn value_type_of(element: Element) -> Option<ValueType> {
        TYPES.iter().find(|it| it.0 == element).map(|it| it.1)
    }

    /// The elements that are values of this type.
    pub fn element_of(value_type: ValueType) -> Result<Element> {
        let found = TYPES.iter().find(|it| it.1 == value_type).map(|it| it.0);
        found.ok_or_else(|| Error::parameter(format!("no array holds {value_type}")))
    }

    /// Whether its memory already holds what [`Array::read`] gives.
    pub(crate) fn is_widened(&self, as_real: bool) -> bool {
        self.axes.is_empty() && self.element.is_widened(as_real)
    }

    /// How far the element at `position` is from the first.
    pub(crate) fn offset(&self, position: u64) -> i64 {
        match self.axes {
            [] => (position * self.element.size() as u64) as i64,
            axes => Axis::offset(axes.len(), |at| axes[at], position),
        }
    }

    pub(crate) fn check_on_host(&self, what: &str) -> Result<()> {
        let is_here = matches!(self.location, Location::Host(_));
        require!(is_here, "{what} are on a GPU: fill its memory, through Gpu");
        Ok(())
    }

    /// Fills `out` with the elements from position `first` on, as [`Element::widen`] gives them.
    ///
    /// # Panics
    /// If the array is on a GPU, or ends too soon.
    pub fn read(&self, first: u64, as_real: bool, out: &mut [u64]) {
        if let (Location::Host(bytes), true) = (self.location, self.is_widened(as_real)) {
            let elements = &bytes[first as usize * size_of::<u64>()..][..size_of_val(out)];
            return cast_slice_mut(out).copy_from_slice(elements);
        }
        macro_rules! by_element {
            ($($name:ident $size:literal)+) => {
                match self.element {
                    $(Element::$name => self.read_as::<$size>(first, out, |bits| {
                        Element::$name.widen(bits, as_real)
                    }),)+
                }
            };
        }
        by_element!(Bool 1 U8 1 I8 1 U16 2 I16 2 F16 2 Bf16 2 U32 4 I32 4 F32 4 U64 8 I64 8 F64 8);
    }

    #[inline(always)]
    fn read_as<const SIZE: usize>(&self, first: u64, out: &mut [u64], widen: impl Fn(u64) -> u64) {
        let Location::Host(bytes) = self.location else { panic!("the array is on a GPU") };
        let number = |element: &[u8; SIZE]| {
            let mut bits = [0; 8];
            bits[..SIZE].copy_from_slice(element);
            widen(u64::from_le_bytes(bits))
        };
        let Some((&inner, outer)) = self.axes.split_first() else {
            let elements = &bytes.as_chunks().0[first as usize..][..out.len()];
            return out.iter_mut().zip(elements).for_each(|(to, from)| *to = number(from));
        };
        // Dividing finds an element. Its successors along the two inner axes need only additions.
        let middle = outer.first().copied().unwrap_or(Axis { len: 1, stride: 0 });
        let origin = -Self::extent(self.element, self.len, self.axes).start;
        let (mut column, mut row) = (first % inner.len, first / inner.len % middle.len);
        let mut at = origin + self.offset(first);
        for (next, to) in (first + 1..).zip(out) {
            *to = number(bytes[at as usize..].first_chunk().expect("it is within the extent"));
            (column, at) = (column + 1, at + inner.stride);
            if column == inner.len {
                (column, row, at) =
                    (0, row + 1, at + middle.stride - inner.len as i64 * inner.stride);
                if row == middle.len {
                    (row, at) = (0, origin + self.offset(next));
                }
            }
        }
    }
}

const TYPES: [(Element, ValueType); 6] = [
    (Element::F64, ValueType::F64),
    (Element::F32, ValueType::F32),
    (Element::I64, ValueType::I64),
    (Element::I32, ValueType::I32),
    (Element::U64, ValueType::U64),
    (Element::U32, ValueType::U32),
];
