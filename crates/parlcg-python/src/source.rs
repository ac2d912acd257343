//! Streams, their rows, and items: what a method draws from.

use std::sync::atomic::Ordering::Relaxed;

use parlcg::Cpu;
use parlcg::internal::{self, Destination, Mapping, Plan, Request};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::arrays::{GpuArray, HostArray, Operand, dtype_of};
use crate::audit::audited;
use crate::call::{Call, count_of, index_text};
use crate::generator::Generator;
use crate::ids::{KeptIds, LentIds};
use crate::indexed::Indexed;
use crate::method::Method;
use crate::options::{Options, shape_of};
use crate::output::check_shape;
use crate::package::{ask, exception, exception_at, require, tuple_text};
use crate::running::Running;

#[pyclass(frozen, module = "parlcg._native")]
pub struct Source {
    kind: Kind,
    /// Only a whole stream has none.
    ids: Option<KeptIds>,
}

/// A call's method, arguments, size and keywords.
type Given<'py, 'a> = (
    &'a Bound<'py, Method>,
    &'a Bound<'py, PyTuple>,
    Option<&'a Bound<'py, PyAny>>,
    &'a Bound<'py, PyDict>,
);

enum Kind {
    Stream(Box<Indexed>),
    Items(Running),
}

#[pymethods]
impl Source {
    /// The stream of `generator`, which may be another's substream with this number and length.
    #[new]
    #[pyo3(signature = (generator, substream = None))]
    fn new(
        py: Python,
        generator: &Generator,
        substream: Option<(PyRef<Generator>, u128, u128)>,
    ) -> PyResult<Self> {
        let stream = Indexed::new(py, generator, substream)?;
        Ok(Self { kind: Kind::Stream(stream.into()), ids: None })
    }

    /// Some rows of this stream.
    fn take(&self, ids: &Bound<PyAny>) -> PyResult<Self> {
        let kept = KeptIds::on_host(ids)?;
        let LentIds::Listed(Operand::Host(array)) = kept.lend(ids.py(), None)? else {
            unreachable!("they are on the host")
        };
        let stream = self.stream().rows(array.numbers());
        Ok(Self { kind: Kind::Stream(stream.into()), ids: Some(kept) })
    }

    #[getter]
    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.ids.as_ref().map(|it| it.to_python(py)).transpose()
    }

    /// That of the ids.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.leading())
    }

    #[getter]
    fn steps_taken(&self) -> u64 {
        if let Kind::Items(items) = &self.kind { items.steps_taken.load(Relaxed) } else { 0 }
    }

    /// Has `successor` do all calls that have not yet moved the items on, unless they have one. Returns
    /// that which they have, and their steps.
    fn hand_over(&self, py: Python, successor: Py<PyAny>) -> (Py<PyAny>, u64) {
        let Kind::Items(items) = &self.kind else { unreachable!("only items are indexed") };
        (items.successor.get_or_init(|| successor).clone_ref(py), self.steps_taken())
    }

    /// Whether the ids are on a GPU, in a library whose CUDA streams are unknown.
    #[getter]
    fn has_foreign_ids(&self) -> bool {
        self.ids.as_ref().and_then(KeptIds::on_gpu).is_some_and(|it| it.cuda_stream.is_none())
    }

    /// Does a call of `method`. Unless other arrays decide, the result goes beside `like`. If `then`
    /// is given, that result goes through it, as part of the call.
    #[pyo3(signature = (method, arguments, size, keywords, dtype = None, out = None, like = None, then = None))]
    #[allow(
        clippy::too_many_arguments,
        reason = "a dictionary would take longer than a small draw"
    )]
    fn draw<'py>(
        source: &Bound<'py, Self>,
        method: &Bound<'py, Method>,
        arguments: &Bound<'py, PyTuple>,
        size: Option<&Bound<'py, PyAny>>,
        keywords: &Bound<'py, PyDict>,
        dtype: Option<Bound<'py, PyAny>>,
        out: Option<Bound<'py, PyAny>>,
        like: Option<&Bound<'py, GpuArray>>,
        then: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, own) = (arguments.py(), source.get());
        let options = Options { dtype: dtype.clone(), out: out.clone(), ..Options::default() };
        let given = (method, arguments, size, keywords);
        own.draw_directly(given, options.with(&method.get().name, keywords)?, like, then).or_else(
            |refusal| {
                if !refusal.is_instance_of::<PyTypeError>(py)
                    && !refusal.is_instance_of::<PyValueError>(py)
                {
                    return Err(refusal);
                }
                // Only a call that has been refused pays for asking whether a copy would serve.
                let unstated = PyTuple::new(
                    py,
                    if let Kind::Stream(_) = own.kind { own.leading() } else { &[] },
                )?;
                let copied = ask!(
                    py,
                    _draw.through_a_copy,
                    (source, unstated, given, dtype, out, like, then)
                )?;
                if copied.is(py.NotImplemented()) { Err(refusal) } else { Ok(copied) }
            },
        )
    }

    /// Does a call as far as that needs no values, and no elements of its arrays. `then` stands in for
    /// the rest. It is given the result's shape and dtype, the steps that items had taken, and those of a row.
    fn describe<'py>(
        &self,
        method: &Bound<'py, Method>,
        arguments: &Bound<'py, PyTuple>,
        size: Option<&Bound<'py, PyAny>>,
        keywords: &Bound<'py, PyDict>,
        then: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, options) =
            (arguments.py(), Options::default().with(&method.get().name, keywords)?);
        let call = self.call(method.get(), arguments, options)?;
        let (shape, lent) = (self.shape_of(&call, size)?, self.lend(py, None)?);
        let count = count_of(&shape);
        require!(count < usize::MAX, PyValueError, "the array has more than 2**64 - 2 values");
        let finish = |request: &Request| {
            let before = match request.source {
                internal::Source::Items { steps_taken, .. } => steps_taken,
                _ => 0,
            };
            let after = request.steps_after().map_err(exception)?;
            then.call1((
                PyTuple::new(py, &shape)?,
                dtype_of(call.value_type),
                before,
                after - before,
            ))
        };
        call.with_distribution((&shape, count.min(1)), None, |mapping, plan| {
            if let Some(successor) = self.successor(py) {
                return successor
                    .call_method1("describe", (method, arguments, size, keywords, then));
            }
            self.request((&call, arguments), (&shape, &lent), (mapping, plan), finish)
        })
    }

    /// Fills `keywords["out"]` with part of a stream's array of the shape `whole`, on this thread. Each
    /// of `starts` gets a line: every `stride`-th value from that position on.
    fn fill_lines<'py>(
        &self,
        method: &Method,
        arguments: &Bound<'py, PyTuple>,
        keywords: &Bound<'py, PyDict>,
        whole: Vec<usize>,
        starts: &Bound<'py, PyAny>,
        stride: u64,
    ) -> PyResult<()> {
        let call =
            self.call(method, arguments, Options::default().with(&method.name, keywords)?)?;
        let (Some(out @ Operand::Host(lines)), Some(starts)) =
            (&call.out, HostArray::plain(starts))
        else {
            unreachable!("both are new arrays")
        };
        let (mut lines, starts, first) =
            (lines.clone(), starts.numbers(), call.options.offset.unwrap_or(0));
        let (count, cpu) =
            (count_of(out.shape()), Cpu::new().with_threads(1).map_err(exception)?.into());
        let (length, bytes) = (count / starts.len(), lines.bytes_mut()?);
        call.with_distribution((out.shape(), count), Some(out), |mapping, plan| {
            let stream = self.stream().of(mapping);
            let mut lines =
                (0..).zip(starts).zip(bytes.chunks_mut(length * call.value_type.size()));
            let fill = |((at, &start), line): ((u64, &u64), &mut [u8])| {
                let stream = stream.strided(first + u128::from(start), stride.into())?;
                let plan = plan.map(|it: &Plan| it.part(at * length as u64, length as u64));
                let request = Request { plan: plan.as_ref(), ..Request::fill(&stream, 0, length) };
                internal::draw(&request, Destination::Host(&cpu, line)).map(drop)
            };
            let in_whole = |at: u64| starts[at as usize / length] + at % length as u64 * stride;
            let outcome = arguments.py().detach(|| lines.try_for_each(fill));
            outcome.map_err(|error| exception_at(error, |at| index_text(in_whole(at), &whole)))
        })
    }
}

impl Source {
    pub fn items(items: Running, ids: KeptIds) -> Self {
        Self { kind: Kind::Items(items), ids: Some(ids) }
    }

    fn draw_directly<'py>(
        &self,
        (method, arguments, size, keywords): Given<'py, '_>,
        options: Options<'py>,
        like: Option<&Bound<'py, GpuArray>>,
        then: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, call) = (arguments.py(), self.call(method.get(), arguments, options)?);
        let (shape, ids_on_gpu) =
            (self.shape_of(&call, size)?, self.ids.as_ref().and_then(KeptIds::on_gpu));
        let out = call.output(&shape, ids_on_gpu, like.map(Bound::get))?;
        let is_number =
            shape.is_empty() && size.is_none() && call.out.is_none() && out.on_gpu().is_none();
        let lent = self.lend(py, out.on_gpu())?;
        let waits = lent.iter().flatten().any(LentIds::is_foreign);
        let operator = if let Kind::Items(items) = &self.kind { items.operator } else { None };
        let finish = |request: &Request| {
            let values = call.draw(request, out.clone(), waits, operator)?;
            let values =
                if is_number { values.call_method0(pyo3::intern!(py, "item"))? } else { values };
            then.map_or(Ok(values.clone()), |then| then.call1((values,)))
        };
        call.with_distribution((&shape, count_of(&shape)), Some(&out), |mapping, plan| {
            if let Some(successor) = self.successor(py) {
                let Options { dtype, out, .. } = &call.options;
                return successor.call_method1(
                    "draw",
                    (method, arguments, size, keywords, dtype, out, like, then),
                );
            }
            self.request((&call, arguments), (&shape, &lent), (mapping, plan), finish)
        })
    }

    /// A call looks for it last, since another thread may run while Python reads the arguments.
    fn successor<'py>(&self, py: Python<'py>) -> Option<&Bound<'py, PyAny>> {
        let Kind::Items(items) = &self.kind else { return None };
        items.successor.get().map(|it| it.bind(py))
    }

    /// Any ids, and any steps of each item, for a draw into `out` on a GPU or else on the host.
    fn lend<'py>(
        &self,
        py: Python<'py>,
        out: Option<&GpuArray>,
    ) -> PyResult<[Option<LentIds<'py>>; 2]> {
        let steps =
            if let Kind::Items(items) = &self.kind { items.own_steps.as_deref() } else { None };
        let lend = |list: Option<&KeptIds>| list.map(|it| it.lend(py, out)).transpose();
        Ok([lend(self.ids.as_ref())?, lend(steps)?])
    }

    /// Gives `finish` the request for a result of this `shape`.
    fn request<'py>(
        &self,
        (call, arguments): (&Call, &Bound<'py, PyTuple>),
        (shape, lent): (&[usize], &[Option<LentIds>; 2]),
        (mapping, plan): (Option<Mapping>, Option<&Plan>),
        finish: impl FnOnce(&Request) -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, width) = (arguments.py(), count_of(&shape[self.leading().len()..]));
        if let (Kind::Items(items), Some(ids)) = (&self.kind, &self.ids) {
            let (mapping, lent) =
                (&mapping.expect("items have no raw()"), lent.each_ref().map(Option::as_ref));
            return items.advance(py, (ids, lent), (mapping, plan, width), finish);
        }
        let (indexed, first) = (self.stream(), call.options.offset.unwrap_or(0));
        let stream = indexed.of(mapping);
        indexed.check(py, &stream, first, width)?;
        let record = || {
            let shuffled = call.is_permutation().then(|| arguments.get_item(0)).transpose()?;
            indexed.record(py, &stream, (self.ids(py)?, first, width), shuffled)
        };
        audited(record, || {
            let Some(ids) = &lent[0] else {
                return finish(&Request { plan, ..Request::fill(&stream, first, width) });
            };
            let stream = stream.strided(first, 1).map_err(exception)?;
            finish(&Request { plan, ..Request::gather(&stream, ids.ids()?, width) })
        })
    }

    fn stream(&self) -> &Indexed {
        let Kind::Stream(stream) = &self.kind else { unreachable!("items are not asked for this") };
        stream
    }

    fn leading(&self) -> &[usize] {
        self.ids.as_ref().map_or(&[], |it| &it.shape)
    }

    fn call<'py, 'a>(
        &self,
        method: &'a Method,
        arguments: &Bound<'py, PyTuple>,
        options: Options<'py>,
    ) -> PyResult<Call<'py, 'a>> {
        let Kind::Stream(stream) = &self.kind else {
            require!(
                options.offset.is_none(),
                PyTypeError,
                "items take no offset, since they move on: use a child for each step"
            );
            return Call::new(method, arguments, options, None);
        };
        Call::new(method, arguments, options, Some(&stream.generator))
    }

    /// The shape of the result. For items that is `size`, and for rows `size` follows the ids' shape.
    fn shape_of(&self, call: &Call, size: Option<&Bound<PyAny>>) -> PyResult<Vec<usize>> {
        let (leading, is_whole) =
            (self.leading(), matches!(self.kind, Kind::Items(..)) || self.ids.is_none());
        let shape = match (size, &call.out) {
            (Some(size), _) if is_whole => shape_of(size)?,
            (Some(size), _) => [leading, &shape_of(size)?].concat(),
            (None, Some(out)) => out.shape().into(),
            (None, None) => Some(call.shape_of_arrays())
                .filter(|it| it.len() > leading.len())
                .unwrap_or_else(|| leading.into()),
        };
        check_shape(call.out.as_ref(), &shape)?;
        require!(
            shape.starts_with(leading),
            PyValueError,
            "the result has shape {}, which must begin with the ids' shape {}{}",
            tuple_text(&shape),
            tuple_text(leading),
            if is_whole { ": size is the full shape, as in NumPy" } else { "" }
        );
        Ok(shape)
    }
}
