//! Arrays as the parameters of a distribution.

use std::borrow::Cow;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

use parlcg::internal::{Array, Axis, Element, Mapping, Plan, broadcast};
use parlcg::{PerValue, ValueType, Varying};

use crate::arguments::{array, given};
use crate::status::{Result, bad_argument};
use crate::value_type::{Type, named};

/// One parameter of `parlcg_distribution_of_arrays`: a number, or else an array.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Parameter {
    /// The parameter of all values, if `value_type` is 0.
    number: f64,
    /// The first element.
    array: *const c_void,
    /// The elements: one for each value of a draw, one for each of its ids, or one for all.
    count: usize,
    /// Their type.
    value_type: Type,
    /// The bytes from each to the next, as for a member of an array of structs; 0 if they are adjacent.
    stride: isize,
    /// Unless this is 0, the array is on the host and is copied now, so it need not last.
    copy: i32,
}

/// A distribution whose arrays are read by each draw.
#[derive(Clone)]
pub struct Arrays {
    name: String,
    parameters: Vec<Parameter>,
    /// What those with `copy` point to.
    _copies: Vec<Arc<[u8]>>,
}

/// Where a draw's arrays lie.
pub enum Side {
    /// The draw writes at these addresses.
    Host(Range<usize>),
    Gpu,
}

/// An array as one draw reads it.
struct Column<'a> {
    element: Element,
    axes: Vec<Axis>,
    /// On the host, its bytes.
    bytes: Option<Cow<'a, [u8]>>,
}

/// A whole number serves as a count too, unless it is so large that it may have been rounded.
pub fn number(number: f64) -> parlcg::Parameter {
    let whole = number as i64;
    let is_exact = (whole as f64).to_bits() == number.to_bits();
    if is_exact && whole.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS {
        whole.into()
    } else {
        number.into()
    }
}

impl Arrays {
    pub unsafe fn new(name: &str, parameters: &[Parameter]) -> Result<Self> {
        Varying::new(name, parameters.iter().map(|_| 0))?;
        let (mut parameters, mut copies) = (parameters.to_vec(), Vec::new());
        for parameter in
            parameters.iter_mut().filter(|it| it.value_type != 0 || !it.array.is_null())
        {
            let (size, stride) = (named(parameter.value_type)?.size(), parameter.stride);
            if (1..size).contains(&stride.unsigned_abs()) {
                return Err(bad_argument(format!(
                    "a stride counts bytes, and {stride} is less than an element's {size}"
                )));
            }
            if parameter.copy != 0 {
                // SAFETY: the caller's arrays are as long as it says.
                let column = unsafe { parameter.column([parameter.count, 1], &Side::Host(0..0)) }?;
                let Some(Column { element, axes, bytes: Some(bytes) }) = column else { continue };
                let (copy, extent) =
                    (Arc::<[u8]>::from(bytes), Array::extent(element, parameter.count, &axes));
                parameter.array = copy.as_ptr().wrapping_offset(-extent.start as isize).cast();
                copies.push(copy);
            }
        }
        Ok(Self { name: name.into(), parameters, _copies: copies })
    }

    /// As [`Plan::words`].
    pub fn words(&self, value_type: ValueType) -> Result<Mapping> {
        let varying = Varying::new(&self.name, self.parameters.iter().map(|_| 0))?;
        Ok(Plan::new(&varying, value_type, 0)?.words())
    }

    /// Gives `draw` the plan for so many rows of so many values.
    pub unsafe fn with_plan<R>(
        &self,
        value_type: ValueType,
        [rows, width]: [usize; 2],
        side: Side,
        draw: impl FnOnce(&Plan) -> Result<R>,
    ) -> Result<R> {
        // SAFETY: the caller's arrays are as long as it says.
        let column = |it: &Parameter| unsafe { it.column([rows, width], &side) };
        let columns = self.parameters.iter().map(column).collect::<Result<Vec<_>>>()?;
        let (count, mut given) = (rows * width, Vec::<PerValue>::new());
        for (parameter, column) in self.parameters.iter().zip(&columns) {
            given.push(match column {
                None => number(parameter.number).into(),
                Some(Column { element, axes, bytes: Some(bytes) }) => {
                    Array::on_host(*element, count, axes, bytes).into()
                }
                // SAFETY: as above, and they are on the draw's GPU.
                Some(Column { element, axes, bytes: None }) => unsafe {
                    Array::on_gpu(*element, count, axes, parameter.array as u64)?.into()
                },
            });
        }
        draw(&Plan::new(&Varying::new(&self.name, given)?, value_type, count)?)
    }
}

impl Parameter {
    unsafe fn column<'a>(
        &self,
        [rows, width]: [usize; 2],
        side: &Side,
    ) -> Result<Option<Column<'a>>> {
        if self.value_type == 0 {
            return Ok(None);
        }
        let (element, values) = (Array::element_of(named(self.value_type)?)?, rows * width);
        let stride = if self.stride == 0 { element.size() as isize } else { self.stride };
        let (shape, strides) = match self.count {
            count if count == values => ([rows, width], [stride * width as isize, stride]),
            count if count == rows || count == 1 => ([count, 1], [stride, 0]),
            count => {
                return Err(bad_argument(format!(
                    "a parameter has {count} elements, but there are {rows} rows of {width} values"
                )));
            }
        };
        let axes = broadcast(element, (&shape, &strides), &[rows, width]).expect("they fit");
        let out = match side {
            Side::Host(out) => out,
            Side::Gpu if self.copy != 0 => &(0..0),
            Side::Gpu => return Ok(Some(Column { element, axes, bytes: None })),
        };
        given((values == 0 || !self.array.is_null()).then_some(()), "a parameter's array")?;
        let extent = Array::extent(element, values, &axes);
        let start = self.array.cast::<u8>().wrapping_offset(extent.start as isize);
        // SAFETY: the caller's arrays are as long as it says.
        let bytes = unsafe { array(start, (extent.end - extent.start) as usize, "a parameter") }?;
        let is_apart = out.end <= start.addr() || start.addr() + bytes.len() <= out.start;
        let bytes = Some(if is_apart { bytes.into() } else { bytes.to_vec().into() });
        Ok(Some(Column { element, axes, bytes }))
    }
}
