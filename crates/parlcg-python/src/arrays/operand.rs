//! An array on the host or on a GPU.

use numpy::PyUntypedArrayMethods;
use parlcg::internal::{Array, Axis, Element, broadcast, in_memory_order};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::gpu::GpuArray;
use super::host::HostArray;
use crate::package::{exception, tuple_text, with_other_threads};

#[derive(Clone)]
pub enum Operand<'py> {
    Host(HostArray<'py>),
    Gpu(Bound<'py, GpuArray>),
}

/// An array's elements in some order.
pub struct Ordered<'py> {
    operand: Operand<'py>,
    element: Element,
    len: usize,
    axes: Vec<Axis>,
}

impl<'py> Operand<'py> {
    /// One that the package has given.
    pub fn of(object: Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(array) = object.cast_exact::<GpuArray>() {
            return Ok(Self::Gpu(array.clone()));
        }
        Ok(Self::Host(HostArray(object.cast_into()?)))
    }

    pub fn on_gpu(&self) -> Option<&GpuArray> {
        if let Self::Gpu(array) = self { Some(array.get()) } else { None }
    }

    pub fn element(&self) -> Option<Element> {
        match self {
            Self::Host(array) => array.element(),
            Self::Gpu(array) => array.get().element,
        }
    }

    pub fn dtype(&self) -> String {
        match self {
            Self::Host(array) => array.0.dtype().to_string(),
            Self::Gpu(array) => array.get().dtype.to_string(),
        }
    }

    pub fn shape(&self) -> &[usize] {
        self.layout().0
    }

    /// A copy, if it shares host memory with `out`, which is about to change.
    pub fn apart_from(&self, out: Option<&Self>) -> PyResult<Self> {
        match (self.clone(), out) {
            (Self::Host(array), Some(Self::Host(out))) => array.apart_from(out).map(Self::Host),
            (array, _) => Ok(array),
        }
    }

    /// Its elements in C order, once it is broadcast `to` a shape.
    pub fn broadcast(self, to: &[usize]) -> PyResult<Ordered<'py>> {
        let element = self.numeric()?;
        let axes = broadcast(element, self.layout(), to).ok_or_else(|| {
            let [own, to] = [self.shape(), to].map(tuple_text);
            PyValueError::new_err(format!("an argument of shape {own} does not broadcast to {to}"))
        })?;
        let len = to.iter().fold(1, |count: usize, &it| count.saturating_mul(it));
        Ok(Ordered { operand: self, element, len, axes })
    }

    pub fn in_c_order(&self) -> PyResult<Ordered<'py>> {
        self.clone().broadcast(self.shape())
    }

    pub fn in_any_order(self) -> PyResult<Ordered<'py>> {
        let (element, len) = (self.numeric()?, self.shape().iter().product());
        Ok(Ordered { axes: in_memory_order(element, self.layout()), operand: self, element, len })
    }

    fn numeric(&self) -> PyResult<Element> {
        let refusal =
            || format!("only integers and floats of up to 64 bits will do, not {}", self.dtype());
        self.element().ok_or_else(|| PyTypeError::new_err(refusal()))
    }

    fn layout(&self) -> (&[usize], &[isize]) {
        match self {
            Self::Host(array) => (array.0.shape(), array.0.strides()),
            Self::Gpu(array) => (&array.get().shape, &array.get().strides),
        }
    }
}

impl Ordered<'_> {
    pub fn array(&self) -> PyResult<Array<'_>> {
        let Self { operand, element, len, axes } = self;
        match operand {
            Operand::Host(array) => Ok(array.view(*element, *len, axes)),
            Operand::Gpu(array) => array.get().view(*element, *len, axes).map_err(exception),
        }
    }

    /// Copies the elements to the host, as [`Array::read`] gives them.
    pub fn read(&self, py: Python, as_real: bool, out: &mut [u64]) -> PyResult<()> {
        let array = self.array()?;
        let Some(on_gpu) = self.operand.on_gpu() else {
            with_other_threads(py, self.len, || array.read(0, as_real, out));
            return Ok(());
        };
        on_gpu.work(py, |work| work.read(&array, as_real, out)).map_err(exception)
    }
}
