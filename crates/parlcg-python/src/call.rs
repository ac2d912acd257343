//! One call's arguments, once they are read: its distribution, and where its values go.

use parlcg::internal::{Destination, Mapping, Operator, Plan, Request, WeightTable, draw, mapping};
use parlcg::{AnyGenerator, ValueType, Varying};
use parlcg_core::internal::{Number, Row, table_len};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::argument::{Argument, common_shape, with_broadcast};
use crate::arrays::{GpuArray, Operand};
use crate::devices::Devices;
use crate::method::Method;
use crate::options::Options;
use crate::output::{check_beside, delivered, memory_of, new_array, wait_if_foreign};
use crate::package::{ask, exception, exception_at, tuple_text, with_other_threads};

pub struct Call<'py, 'a> {
    py: Python<'py>,
    method: &'a Method,
    arguments: Vec<Argument<'py>>,
    pub options: Options<'py>,
    pub out: Option<Operand<'py>>,
    pub value_type: ValueType,
}

impl<'py, 'a> Call<'py, 'a> {
    pub fn new(
        method: &'a Method,
        arguments: &Bound<'py, PyTuple>,
        options: Options<'py>,
        generator: Option<&AnyGenerator>,
    ) -> PyResult<Self> {
        let (py, arguments) = (arguments.py(), method.arguments(arguments)?);
        let out = options.out.as_ref().map(memory_of).transpose()?;
        // The kernels of items round as they store. The package does that for all else.
        let is_halved =
            out.as_ref().and_then(Operand::on_gpu).is_some_and(|it| it.half().is_some())
                && (generator.is_none() && options.dtype.is_none() && method.rounds_to_halves())
                && arguments.iter().all(|it| it.array().is_none());
        let value_type = match is_halved {
            true => ValueType::F32,
            false => method.value_type(generator, options.dtype.as_ref(), out.as_ref())?,
        };
        Ok(Self { py, method, arguments, options, out, value_type })
    }

    pub fn is_permutation(&self) -> bool {
        self.method.distribution.is_some_and(|it| it.0 == Row::Permutation)
    }

    /// The arrays that have an element, or a row of weights, for each value.
    pub fn arrays(&self) -> impl Iterator<Item = &Operand<'py>> + Clone {
        self.arguments.iter().filter_map(|it| match it {
            Argument::Array(array, _)
                if !self.method.takes_weights() || array.shape().len() > 1 =>
            {
                Some(array)
            }
            _ => None,
        })
    }

    /// The shape to which those broadcast together, if they do.
    pub fn shape_of_arrays(&self) -> Vec<usize> {
        let of_categories = usize::from(self.method.takes_weights());
        common_shape(self.arrays().map(|it| &it.shape()[..it.shape().len() - of_categories]))
    }

    /// The array to fill: `out`, or else a new one where the ids or the parameters are, or `like`.
    pub fn output(
        &self,
        shape: &[usize],
        ids: Option<&GpuArray>,
        like: Option<&GpuArray>,
    ) -> PyResult<Operand<'py>> {
        let (py, arrays) = (self.py, self.arrays().filter_map(Operand::on_gpu));
        let (others, out) = match &self.out {
            Some(out) => ("out", out.clone()),
            None => {
                let beside = ids.into_iter().chain(arrays.clone()).chain(like);
                ("the other arrays", new_array(py, (shape, self.value_type), beside)?)
            }
        };
        for input in ids
            .map(|it| ("the ids are", it))
            .into_iter()
            .chain(arrays.map(|it| ("a parameter is", it)))
        {
            check_beside(py, input, (others, &out))?;
        }
        if let Some(array) = out.on_gpu() {
            array.check_as_out()?;
            if let Some(devices) = &self.options.devices {
                ask!(py, _devices.refuse_others, (devices, array.gpu))?;
            }
        }
        Ok(out)
    }

    /// Gives `body` the distribution, for `draws` values in all, and the plan for those of `shape`.
    /// A generator's native output has neither. What `out` is about to overwrite is copied.
    pub fn with_distribution<T>(
        &self,
        (shape, draws): (&[usize], usize),
        out: Option<&Operand<'py>>,
        body: impl FnOnce(Option<Mapping>, Option<&Plan>) -> PyResult<T>,
    ) -> PyResult<T> {
        let Some((row, signature)) = self.method.distribution else { return body(None, None) };
        if let [Argument::Array(weights, _)] = &self.arguments[..]
            && self.method.takes_weights()
        {
            let [_, .., categories] = *weights.shape() else {
                let (mapping, _table) = self.weighted(weights, draws, out)?;
                return body(Some(mapping), None);
            };
            let rows = weights.apart_from(out)?.broadcast(&[shape, &[categories]].concat());
            let rows = rows.map_err(|_| {
                let [own, result] = [weights.shape(), shape].map(tuple_text);
                PyValueError::new_err(format!(
                    "the weights have shape {own}, but their axes before the last must \
                     broadcast to the result's {result}"
                ))
            })?;
            return self.planned(Varying::categorical(rows.array()?, categories), shape, body);
        }
        // As in NumPy, a range of integers may be empty if none is drawn from it.
        if self.arrays().next().is_none() && !(draws == 0 && self.method.is_integers()) {
            let mut numbers = [Number::Whole(0); 4];
            for (number, argument) in numbers.iter_mut().zip(&self.arguments) {
                if let Argument::Number(given) = argument {
                    *number = *given;
                }
            }
            let numbers = &numbers[..self.arguments.len()];
            return body(
                Some(mapping(row, signature, numbers, self.value_type).map_err(exception)?),
                None,
            );
        }
        with_broadcast(&self.arguments, shape, out, |given| {
            self.planned(Varying::new(signature.name, given), shape, body)
        })
    }

    fn planned<T>(
        &self,
        varying: parlcg::Result<Varying>,
        shape: &[usize],
        body: impl FnOnce(Option<Mapping>, Option<&Plan>) -> PyResult<T>,
    ) -> PyResult<T> {
        let plan = varying.and_then(|it| Plan::new(&it, self.value_type, count_of(shape)));
        let plan = plan.map_err(exception)?;
        body(Some(plan.words()), Some(&plan))
    }

    /// The choice, and the array that holds its table if that is made on the GPU of `out`.
    fn weighted(
        &self,
        given: &Operand<'py>,
        draws: usize,
        out: Option<&Operand>,
    ) -> PyResult<(Mapping, Option<Bound<'py, GpuArray>>)> {
        /// The host makes a shorter table sooner.
        const WORTH_A_GPU: usize = 1 << 12;
        let (count, weights) = (count_of(given.shape()), given.in_c_order()?);
        if let (Some(given), Some(out)) = (given.on_gpu(), out.and_then(Operand::on_gpu))
            && given.is_beside(out)
            && count >= WORTH_A_GPU
        {
            let len = table_len(count, draws as u64).map_err(exception)?;
            let table = out.empty_beside(self.py, &[len], "int64")?;
            let mapping = table.get().weighted(self.py, &weights.array()?, self.value_type);
            if let Some(mapping) = mapping.map_err(exception)? {
                return Ok((mapping, Some(table)));
            }
        }
        // There need be no weights if none is drawn from.
        let is_spared = count == 0 && draws == 0;
        let count = count + usize::from(is_spared);
        let mut table = WeightTable::new(count, draws as u64).map_err(exception)?;
        match is_spared {
            true => table.weights().fill(1f64.to_bits()),
            false => weights.read(self.py, true, table.weights())?,
        }
        let value_type = self.value_type;
        let mapping = with_other_threads(self.py, count, || table.mapping(value_type));
        self.py.check_signals()?;
        Ok((mapping.map_err(exception)?, None))
    }

    /// Makes the one call, and returns what Python is to see.
    pub fn draw(
        &self,
        request: &Request,
        out: Operand<'py>,
        waits: bool,
        operator: Option<Operator>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, Options { devices, threads, failover, .. }) = (self.py, &self.options);
        let refusal = |error| exception_at(error, |position| index_text(position, out.shape()));
        match out.clone() {
            Operand::Host(mut array) => {
                let is_chosen = devices.is_some() || threads.is_some() || failover.is_some();
                let chosen =
                    is_chosen.then(|| ask!(py, _devices.choose, (devices, threads, failover)));
                let chosen = chosen.transpose()?.map(Bound::cast_into::<Devices>).transpose()?;
                let (devices, bytes) =
                    (chosen.as_ref().map_or(Devices::usual(), Bound::get), array.bytes_mut()?);
                let count = count_of(out.shape());
                devices
                    .run(py, count, |it| draw(request, Destination::Host(it, bytes)))
                    .map_err(refusal)?;
            }
            Operand::Gpu(array) => {
                let array = array.get();
                array.draw(py, request, self.out.is_none(), operator).map_err(refusal)?;
                match waits {
                    true => array.wait(py)?,
                    false => wait_if_foreign(py, array, self.arrays().filter_map(Operand::on_gpu))?,
                }
            }
        }
        self.options.out.clone().map_or_else(|| delivered(py, out), Ok)
    }
}

/// The elements of such an array, or `usize::MAX` if that is less.
pub fn count_of(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &len| count.saturating_mul(len))
}

/// The index of the element at `position` in C order, as Python prints it.
pub fn index_text(mut position: u64, shape: &[usize]) -> String {
    let mut index = vec![0; shape.len()];
    for (own, &len) in index.iter_mut().zip(shape).rev() {
        (*own, position) = ((position % len as u64) as usize, position / len as u64);
    }
    if let [only] = index[..] { only.to_string() } else { tuple_text(&index) }
}
