//! Another library's array on a GPU, and work on the CUDA stream that orders it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::c_void;

use parlcg::internal::tally::Terms;
use parlcg::internal::{
    Allocate, Array, Axis, Destination, Element, Formula, GpuMemory, GpuWork, Half, Mapping,
    Operator, Request, compute, draw,
};
use parlcg::{Error, Gpu, Ids, Key, NumpyMethod, NumpyRng, Result, ValueType};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::element::ELEMENTS;
use crate::package::{exception, require};

/// What an adapter in `_arrays` has read from a live array. All the addresses here come from one.
#[pyclass(frozen, module = "parlcg._native")]
pub struct GpuArray {
    /// The adapter.
    #[pyo3(get)]
    pub library: Py<PyAny>,
    /// What keeps the memory. Its library reuses that only in the order of the CUDA stream.
    #[pyo3(get)]
    pub owner: Py<PyAny>,
    #[pyo3(get)]
    pub gpu: usize,
    /// The library's current one. It is `None` if the library's are unknown: the array is then ready,
    /// and each call waits for its own work.
    pub cuda_stream: Option<usize>,
    #[pyo3(get)]
    address: u64,
    #[pyo3(get)]
    pub dtype: Cow<'static, str>,
    pub element: Option<Element>,
    pub shape: Vec<usize>,
    /// In bytes.
    #[pyo3(get)]
    pub strides: Vec<isize>,
}

#[pymethods]
impl GpuArray {
    /// `place` is the GPU, the CUDA stream and the address. Without `strides`, it is in C order.
    #[new]
    fn new(
        library: Py<PyAny>,
        owner: Py<PyAny>,
        place: (usize, Option<usize>, u64),
        dtype: &str,
        shape: &Bound<PyTuple>,
        strides: Option<Vec<isize>>,
    ) -> PyResult<Self> {
        let known = ELEMENTS.iter().find(|it| it.1 == dtype);
        let dtype =
            known.map_or_else(|| (None, dtype.to_owned().into()), |it| (Some(it.0), it.1.into()));
        let shape = shape.iter().map(|it| it.extract()).collect::<PyResult<_>>()?;
        Ok(Self::of(library, owner, place, dtype, shape, strides))
    }

    #[getter(shape)]
    fn shape_tuple<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.shape)
    }

    /// Whether its elements lie in a row, in C order.
    #[getter]
    fn is_contiguous(&self) -> bool {
        let (mut axes, size) =
            (self.shape.iter().zip(&self.strides), self.element.map(Element::size));
        let inner = |bytes, (&len, &stride): (&usize, &isize)| {
            (len == 1 || stride == bytes as isize).then_some(bytes * len)
        };
        size.is_some_and(|size| self.len() == 0 || axes.try_rfold(size, inner).is_some())
    }

    /// Waits for the work on its CUDA stream, or else on the legacy default one.
    pub fn wait(&self, py: Python) -> PyResult<()> {
        self.work(py, |work| work.wait()).map_err(exception)
    }

    /// Raises if work on it would now go into a CUDA graph, which cannot hold `what`.
    fn refuse_capture(&self, py: Python, what: &str) -> PyResult<()> {
        self.work(py, |work| work.refuse_capture(what)).map_err(exception)
    }
}

impl GpuArray {
    pub(super) fn of(
        library: Py<PyAny>,
        owner: Py<PyAny>,
        (gpu, cuda_stream, address): (usize, Option<usize>, u64),
        (element, dtype): (Option<Element>, Cow<'static, str>),
        shape: Vec<usize>,
        strides: Option<Vec<isize>>,
    ) -> Self {
        let strides = strides.unwrap_or_else(|| {
            let size = element.map_or(0, Element::size);
            let stride = |axis| (size * shape[axis + 1..].iter().product::<usize>()) as isize;
            (0..shape.len()).map(stride).collect()
        });
        Self { library, owner, gpu, cuda_stream, address, dtype, element, shape, strides }
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Its library and GPU, for a message.
    pub fn device_label(&self, py: Python) -> PyResult<String> {
        Ok(format!("{} on cuda:{}", self.library.getattr(py, "name")?, self.gpu))
    }

    /// Whether work on the CUDA stream of `out` can read it.
    pub fn is_beside(&self, out: &Self) -> bool {
        self.gpu == out.gpu && (self.cuda_stream.is_none() || self.library.is(&out.library))
    }

    /// A new array of the same library, on the same GPU.
    pub fn empty_beside<'py>(
        &self,
        py: Python<'py>,
        shape: &[usize],
        dtype: &str,
    ) -> PyResult<Bound<'py, Self>> {
        let arguments = (PyTuple::new(py, shape)?, dtype, self.gpu);
        Ok(self.library.bind(py).call_method1(intern!(py, "empty"), arguments)?.cast_into()?)
    }

    /// Does `body` on its CUDA stream, while other Python threads run. Working memory is its library's.
    pub fn work<T: Send>(
        &self,
        py: Python,
        body: impl FnOnce(&GpuWork) -> Result<T> + Send,
    ) -> Result<T> {
        // This stays on the calling thread, as a per-thread default stream needs.
        let (outcome, _held) = py.detach(|| {
            let held = RefCell::new(Vec::new());
            let allocate = |bytes| {
                let memory = Python::attach(|py| {
                    self.empty_beside(py, &[bytes], "uint8").map(Bound::unbind)
                });
                let memory = memory.map_err(Error::other)?;
                let address = memory.get().address;
                held.borrow_mut().push(memory);
                Ok(address)
            };
            let allocate = self.cuda_stream.map(|_| &allocate as Allocate);
            let cuda_stream = self.cuda_stream.unwrap_or(0) as *mut c_void;
            // SAFETY: the stream is the library's own, and the call's arrays are beside this one.
            let work =
                Gpu::open(self.gpu).map(|gpu| unsafe { GpuWork::new(&gpu, cuda_stream, allocate) });
            (work.and_then(|work| body(&work)), held.into_inner())
        });
        outcome
    }

    /// Its `len` elements along `axes`, which must come from its own shape and strides.
    pub(super) fn view<'a>(
        &'a self,
        element: Element,
        len: usize,
        axes: &'a [Axis],
    ) -> Result<Array<'a>> {
        // SAFETY: they are the array's own, and it is held.
        unsafe { Array::on_gpu(element, len, axes, self.address) }
    }

    /// Its elements, if [`GpuArray::copy_ids`] has written them.
    pub fn ids(&self) -> Result<Ids<'_>> {
        assert!(self.is_contiguous() && self.element.map(Element::size) == Some(8));
        // SAFETY: by the assertion, and it is held.
        unsafe { Ids::on_gpu(self.address, self.len()) }
    }

    /// Fills this new array of 64-bit integers with `ids`, of which it must have as many.
    pub fn copy_ids(&self, py: Python, ids: &Array) -> Result<()> {
        // SAFETY: it has room for them.
        self.work(py, |work| unsafe { work.copy_ids(ids, self.address) })
    }

    /// The choice among `weights`, whose table this new array of 64-bit integers is to hold. It must be
    /// held for as long as that is used.
    pub fn weighted(&self, py: Python, weights: &Array, of: ValueType) -> Result<Option<Mapping>> {
        // SAFETY: by the contract, and the call's other work is on the same CUDA stream.
        self.work(py, |work| unsafe { work.weighted(weights, (self.address, self.len()), of) })
    }

    pub fn check_as_out(&self) -> PyResult<()> {
        require!(self.is_contiguous(), PyValueError, "out must be contiguous, in C order");
        Ok(())
    }

    /// The type of its elements, if they are floats of 16 bits in a row.
    pub fn half(&self) -> Option<Half> {
        let half = match self.element? {
            Element::F16 => Half::F16,
            Element::Bf16 => Half::Bf16,
            _ => return None,
        };
        self.is_contiguous().then_some(half)
    }

    /// Queues a draw into this array, which is [checked](GpuArray::check_as_out) and has its type, or a
    /// [`GpuArray::half`] for `f32`. One that `is_new` is given up if the draw fails.
    pub fn draw(
        &self,
        py: Python,
        request: &Request,
        is_new: bool,
        operator: Option<Operator>,
    ) -> Result<u64> {
        let held = self
            .half()
            .map_or(self.element.and_then(Array::value_type_of), |_| Some(ValueType::F32));
        assert_eq!(held, Some(request.value_type()));
        self.work(py, |work| {
            // SAFETY: it has room for so many of those values, and an operator's key is held beside it.
            let memory =
                unsafe { GpuMemory::new(work, self.address, self.len()).of_operator(operator) };
            draw(request, Destination::Gpu(memory.of_halves(self.half()).new_if(is_new)))
        })
    }

    /// Its address. It must have the size and alignment of a key.
    pub fn key_address(&self) -> u64 {
        assert!(self.is_key() && self.address.is_multiple_of(align_of::<Key>() as u64));
        self.address
    }

    fn is_key(&self) -> bool {
        self.is_contiguous()
            && (8 * self.len(), self.element) == (size_of::<Key>(), Some(Element::I64))
    }

    /// Fills it with a child of `parent`, as [`GpuWork::child`] does. The others must be beside it.
    pub fn write_child(
        &self,
        py: Python,
        parent: &Self,
        words: &[u32],
        number: Option<&Self>,
    ) -> Result<()> {
        let is_whole = |it: &Self| (it.len(), it.element) == (1, Some(Element::I64));
        assert!(
            parent.is_key()
                && parent.is_beside(self)
                && number.is_none_or(|it| is_whole(it) && it.is_beside(self))
        );
        let (number, out) = (number.map(|it| it.address), self.key_address());
        // SAFETY: by the assertion.
        self.work(py, |work| unsafe { work.child(parent.address, words, number, out) })
    }

    /// As [`GpuArray::draw`], for the results of a formula.
    pub fn compute(&self, py: Python, formula: &Formula, of: ValueType) -> Result<()> {
        assert_eq!(self.element.and_then(Array::value_type_of), Some(of));
        self.work(py, |work| {
            // SAFETY: it has room for so many of those values.
            compute(
                formula,
                of,
                Destination::Gpu(unsafe { GpuMemory::new(work, self.address, self.len()) }),
            )
        })
    }

    /// Queues the adding of `terms` to the tally whose memory this is.
    pub fn score(&self, py: Python, terms: &Terms) -> Result<()> {
        // SAFETY: the package has made it a tally with those axes.
        self.work(py, |work| unsafe { work.score(terms, self.as_tally()) })
    }

    /// The same for all the terms of `other`, which is beside it.
    pub fn merge(&self, py: Python, other: &Self) -> Result<()> {
        assert!(other.is_beside(self) && other.shape == self.shape);
        // SAFETY: the package has made both tallies, of one bound.
        self.work(py, |work| unsafe { work.merge(self.as_tally(), other.as_tally()) })
    }

    /// Fills a new array of `float64` with the tally's values.
    pub fn round(&self, py: Python, values: &Self) -> Result<()> {
        // SAFETY: the package has made it a tally with as many cells.
        self.work(py, |work| unsafe { work.round(self.as_tally(), values.address) })
    }

    fn as_tally(&self) -> [u64; 2] {
        [self.address, self.len() as u64]
    }

    /// Fills it with NumPy's values, and waits for them.
    pub fn fill_numpy(
        &self,
        py: Python,
        rng: &mut NumpyRng,
        (method, of): (NumpyMethod, ValueType),
    ) -> Result<()> {
        assert!(self.is_contiguous() && self.element.and_then(Array::value_type_of) == Some(of));
        py.detach(|| {
            let (gpu, cuda_stream) =
                (Gpu::open(self.gpu)?, self.cuda_stream.unwrap_or(0) as *mut c_void);
            // SAFETY: by the assertion, and the stream is the library's own.
            unsafe {
                gpu.fill_numpy_bytes_raw(rng, method, of, self.address, self.len(), cuda_stream)
            }
        })
    }
}
