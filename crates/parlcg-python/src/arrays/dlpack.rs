//! DLPack, by which any library's array on a GPU is read, and a result goes back to that library.

use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::{NonNull, null_mut};
use std::slice;
use std::sync::Arc;

use parlcg::internal::Element;
use parlcg::{DeviceBuffer, Gpu};
use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};

use super::element::ELEMENTS;
use super::gpu::GpuArray;
use crate::package::{exception, require};

const PLAIN: &CStr = c"dltensor";
const VERSIONED: &CStr = c"dltensor_versioned";
const EXCHANGE: &CStr = c"dlpack_exchange_api";
const CUDA: i32 = 2;
/// The flags for an array that is read-only, or is a copy.
const NOT_TO_WRITE: u64 = 0b11;

/// `DLTensor`.
#[repr(C)]
struct Tensor {
    data: u64,
    device: [i32; 2],
    ndim: i32,
    code: u8,
    bits: u8,
    lanes: u16,
    shape: *const i64,
    strides: *const i64,
    byte_offset: u64,
}

impl Tensor {
    fn address(&self) -> u64 {
        self.data + self.byte_offset
    }

    fn element(&self) -> Option<&'static (Element, &'static str, u8, u8)> {
        let own = (self.code, usize::from(self.bits / 8), self.lanes);
        ELEMENTS.iter().find(|it| (it.3, it.0.size(), 1) == own)
    }

    /// The shape, and any strides in bytes.
    ///
    /// # Safety
    /// Each must be null or have `ndim` numbers.
    unsafe fn layout(&self) -> (Vec<usize>, Option<Vec<isize>>) {
        let numbers = |start: *const i64| {
            // SAFETY: by the contract.
            (self.ndim > 0 && !start.is_null())
                .then(|| unsafe { slice::from_raw_parts(start, self.ndim as usize) })
        };
        let in_bytes = |&stride: &i64| stride as isize * isize::from(self.bits / 8);
        (
            numbers(self.shape).unwrap_or_default().iter().map(|&it| it as usize).collect(),
            numbers(self.strides).map(|it| it.iter().map(in_bytes).collect()),
        )
    }
}

/// `DLPackExchangeAPI`.
#[repr(C)]
struct ExchangeApi {
    version: [u32; 2],
    unused: [usize; 4],
    describe: Option<unsafe extern "C" fn(*mut ffi::PyObject, *mut Tensor) -> c_int>,
    current_stream: unsafe extern "C" fn(i32, i32, *mut usize) -> c_int,
}

/// `DLManagedTensor`.
#[repr(C)]
struct Managed {
    tensor: Tensor,
    context: *mut c_void,
    deleter: unsafe extern "C" fn(*mut Managed),
}

/// `DLManagedTensorVersioned`.
#[repr(C)]
struct Versioned {
    version: [u32; 2],
    context_and_deleter: [usize; 2],
    flags: u64,
    tensor: Tensor,
}

/// The address, dtype, shape and strides in bytes, and whether it may be written.
type Description = (u64, &'static str, Vec<usize>, Option<Vec<isize>>, bool);

/// Describes the array in a capsule, which keeps its memory for as long as it is held.
#[pyfunction]
pub fn read_dlpack(capsule: &Bound<PyCapsule>) -> PyResult<Description> {
    // SAFETY: the name says what a capsule holds, and the shape and any strides have `ndim` numbers.
    unsafe {
        let (tensor, is_writable) = if capsule.is_valid_checked(Some(VERSIONED)) {
            let held = capsule.pointer_checked(Some(VERSIONED))?.cast::<Versioned>().as_ref();
            require!(held.version[0] == 1, PyBufferError, "only version 1 of DLPack is read");
            (&held.tensor, held.flags & NOT_TO_WRITE == 0)
        } else {
            (capsule.pointer_checked(Some(PLAIN))?.cast::<Tensor>().as_ref(), false)
        };
        let (shape, strides) = tensor.layout();
        let dtype = tensor.element().map_or("an unknown type", |it| it.1);
        Ok((tensor.address(), dtype, shape, strides, is_writable))
    }
}

/// Reads one library's arrays through DLPack's C interface, which takes no Python.
#[pyclass(frozen, module = "parlcg._native")]
pub struct Exchange(&'static ExchangeApi);

#[pymethods]
impl Exchange {
    /// That in a type's `__dlpack_c_exchange_api__`, if it can be used.
    #[staticmethod]
    fn of(api: &Bound<PyAny>) -> Option<Self> {
        let api = api.cast::<PyCapsule>().ok()?.pointer_checked(Some(EXCHANGE)).ok()?;
        // SAFETY: every version starts with its number, and the table lasts as long as the process.
        let api = unsafe { (api.cast::<u32>().read() == 1).then(|| api.cast().as_ref()) };
        api.map(Self)
    }

    /// `array`, which must have that type, if it has memory on a GPU.
    fn read(&self, library: Py<PyAny>, array: Bound<PyAny>) -> Option<GpuArray> {
        let (mut tensor, mut cuda_stream) = (MaybeUninit::uninit(), 0);
        // SAFETY: by the contract. Each function fills in its answer, or else sets Python's error.
        unsafe {
            let refused = |status: c_int| {
                if status != 0 {
                    ffi::PyErr_Clear();
                }
                status != 0
            };
            if refused(self.0.describe?(array.as_ptr(), tensor.as_mut_ptr())) {
                return None;
            }
            let tensor @ Tensor { data, device: [kind, gpu], .. } = tensor.assume_init();
            if kind != CUDA
                || data == 0
                || refused((self.0.current_stream)(kind, gpu, &mut cuda_stream))
            {
                return None;
            }
            let ((element, dtype, ..), (shape, strides)) = (tensor.element()?, tensor.layout());
            let place = (gpu as usize, Some(cuda_stream), tensor.address());
            Some(GpuArray::of(
                library,
                array.unbind(),
                place,
                (Some(*element), (*dtype).into()),
                shape,
                strides,
            ))
        }
    }
}

/// An array in GPU memory of parlcg's own. No work on it is pending while Python holds it.
#[pyclass(frozen, module = "parlcg._native")]
pub struct GpuBuffer(Arc<Owned>);

struct Owned {
    memory: DeviceBuffer<u32>,
    gpu: i32,
    code: u8,
    size: usize,
    shape: Vec<i64>,
}

#[pymethods]
impl GpuBuffer {
    #[new]
    fn new(py: Python, shape: Vec<i64>, dtype: &str, gpu: usize) -> PyResult<Self> {
        let found = ELEMENTS.iter().find(|it| it.1 == dtype);
        let &(element, _, _, code) = found.ok_or_else(|| PyTypeError::new_err(dtype.to_owned()))?;
        let bytes =
            shape.iter().fold(element.size(), |bytes, &it| bytes.saturating_mul(it as usize));
        let memory = py.detach(|| Gpu::open(gpu)?.alloc(bytes.div_ceil(4))).map_err(exception)?;
        Ok(Self(Arc::new(Owned { memory, gpu: gpu as i32, code, size: element.size(), shape })))
    }

    #[getter]
    fn address(&self) -> u64 {
        self.0.memory.address()
    }

    fn __dlpack_device__(&self) -> (i32, i32) {
        (CUDA, self.0.gpu)
    }

    /// It is ready for any CUDA stream, and every version of DLPack reads this form.
    #[pyo3(signature = (**_wishes))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        _wishes: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let Owned { ref memory, gpu, code, size, ref shape } = *self.0;
        let tensor = Tensor {
            data: memory.address(),
            device: [CUDA, gpu],
            ndim: shape.len() as i32,
            code,
            bits: 8 * size as u8,
            lanes: 1,
            shape: shape.as_ptr(),
            strides: null_mut(),
            byte_offset: 0,
        };
        let context = Arc::into_raw(self.0.clone()).cast_mut().cast();
        let managed =
            NonNull::from(Box::leak(Box::new(Managed { tensor, context, deleter: delete })));
        // SAFETY: the tensor lasts until its deleter is called, and that may be on any thread.
        unsafe {
            PyCapsule::new_with_pointer_and_destructor(
                py,
                managed.cast(),
                PLAIN,
                Some(delete_if_unused),
            )
        }
    }
}

unsafe extern "C" fn delete(managed: *mut Managed) {
    // SAFETY: both came from `__dlpack__`, and this is called once.
    drop(unsafe { Arc::from_raw(Box::from_raw(managed).context.cast::<Owned>()) });
}

/// A library that takes the tensor renames the capsule.
unsafe extern "C" fn delete_if_unused(capsule: *mut ffi::PyObject) {
    // SAFETY: it is our capsule, which under this name still owns its tensor.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, PLAIN.as_ptr()) == 1 {
            delete(ffi::PyCapsule_GetPointer(capsule, PLAIN.as_ptr()).cast());
        }
    }
}
