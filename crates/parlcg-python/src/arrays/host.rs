//! NumPy's arrays.

use std::ffi::c_int;
use std::ops::Range;
use std::slice;
use std::sync::atomic::AtomicU64;

use numpy::npyffi::{_PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE, PY_ARRAY_API};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods, dtype};
use parlcg::ValueType;
use parlcg::internal::{Array, Axis, Element, with_value_type};
use pyo3::prelude::*;

use super::element::ELEMENTS;
use crate::package::require;

/// As in NumPy's own functions, nothing stops another thread from changing it during a call.
#[derive(Clone)]
pub struct HostArray<'py>(pub Bound<'py, PyUntypedArray>);

impl<'py> HostArray<'py> {
    /// `object`, if it is an aligned array of no subclass, whose elements the library reads.
    pub fn plain(object: &Bound<'py, PyAny>) -> Option<Self> {
        let array = Self(object.cast_exact::<PyUntypedArray>().ok()?.clone());
        (array.0.is_aligned() && array.element().is_some()).then_some(array)
    }

    pub fn empty(py: Python<'py>, shape: &[usize], value_type: ValueType) -> PyResult<Self> {
        let descriptor = with_value_type!(value_type, T => dtype::<T>(py);
            F64 f64, F32 f32, I64 i64, I32 i32, U64 u64, U32 u32);
        // SAFETY: NumPy only reads the shape, and refuses one that is too large. It takes the
        // descriptor's reference, and gives a new array or null.
        unsafe {
            let (axes, lengths) = (shape.len() as c_int, shape.as_ptr().cast_mut().cast());
            let array =
                PY_ARRAY_API.PyArray_Empty(py, axes, lengths, descriptor.into_dtype_ptr(), 0);
            Ok(Self(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked()))
        }
    }

    pub fn element(&self) -> Option<Element> {
        let descriptor = self.0.dtype();
        let (kind, size) = (descriptor.kind(), descriptor.itemsize());
        let found = ELEMENTS.iter().find(|it| it.2 == kind && it.0.size() == size);
        found.filter(|_| descriptor.is_native_byteorder() != Some(false)).map(|it| it.0)
    }

    pub fn holds_integers(&self) -> bool {
        self.element().is_some_and(|it| it.widened() != Element::F64 && it != Element::Bool)
    }

    /// Its `len` elements along `axes`, which must come from its own shape and strides.
    pub(super) fn view<'a>(&'a self, element: Element, len: usize, axes: &'a [Axis]) -> Array<'a> {
        let Range { start, end } = Array::extent(element, len, axes);
        // SAFETY: those bytes lie between two of the array's elements, and it is held.
        let bytes = unsafe {
            slice::from_raw_parts(self.start().offset(start as isize), (end - start) as usize)
        };
        Array::on_host(element, len, axes, bytes)
    }

    /// A copy if it shares memory with `out`, since that is about to change.
    pub fn apart_from(self, out: &Self) -> PyResult<Self> {
        let (own, other) = (self.addresses(), out.addresses());
        if own.end <= other.start || other.end <= own.start {
            return Ok(self);
        }
        Ok(Self(self.0.call_method0("copy")?.cast_into()?))
    }

    /// Its bytes, if the library can write them. Any other array of the call must be
    /// [apart](HostArray::apart_from).
    pub fn bytes_mut(&mut self) -> PyResult<&mut [u8]> {
        // SAFETY: it is an array.
        let is_writable = unsafe { (*_PyArray_GET_ITEM_DATA(self.0.as_array_ptr())).flags }
            & NPY_ARRAY_WRITEABLE
            != 0;
        require!(is_writable, PyValueError, "out is read-only");
        let is_plain = self.0.is_c_contiguous() && self.0.is_aligned();
        require!(is_plain, PyValueError, "out must be aligned and contiguous, in C order");
        let len = self.0.len() * self.0.dtype().itemsize();
        // SAFETY: its elements lie in a row, and it is held.
        Ok(unsafe { slice::from_raw_parts_mut(self.start(), len) })
    }

    /// The elements of a new array of 64-bit numbers.
    pub fn numbers_mut(&mut self) -> PyResult<&mut [u64]> {
        Ok(bytemuck::try_cast_slice_mut(self.bytes_mut()?).unwrap_or_default())
    }

    /// Those numbers, which nothing changes any more.
    pub fn numbers(&self) -> &[u64] {
        assert!(self.0.is_c_contiguous() && self.0.is_aligned() && self.0.dtype().itemsize() == 8);
        match self.0.len() {
            0 => &[],
            // SAFETY: by the assertion, and it is held.
            len => unsafe { slice::from_raw_parts(self.start().cast(), len) },
        }
    }

    /// The 64-bit numbers of an array that threads share.
    pub fn atomics(&self) -> &[AtomicU64] {
        let len = self.numbers().len();
        // SAFETY: `numbers` has checked the layout, and it is held.
        unsafe { slice::from_raw_parts(self.start().cast(), len) }
    }

    fn start(&self) -> *mut u8 {
        // SAFETY: it is an array.
        unsafe { (*_PyArray_GET_ITEM_DATA(self.0.as_array_ptr())).data.cast() }
    }

    fn addresses(&self) -> Range<isize> {
        let start = self.start().addr() as isize;
        let reach = |(&len, &stride): (&usize, &isize)| len.saturating_sub(1) as isize * stride;
        let reaches = self.0.shape().iter().zip(self.0.strides()).map(reach);
        let first = start..start + self.0.dtype().itemsize() as isize;
        reaches.fold(first, |all, it| all.start + it.min(0)..all.end + it.max(0))
    }
}
