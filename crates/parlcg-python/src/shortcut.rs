//! A method of `ParallelGenerator` that hands a small call straight to NumPy.
//!
//! NumPy draws one number in about 130 ns. A method in Python, or one of PyO3's, would add a fifth to
//! that. So this is a type of the C API, which passes on its caller's own arguments.

use std::ffi::{CStr, c_int, c_void};
use std::mem::offset_of;
use std::ptr::null_mut;

use numpy::{PyUntypedArray, PyUntypedArrayMethods};
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyInt, PyTuple};

type Vectorcall = unsafe extern "C" fn(
    *mut PyObject,
    *const *mut PyObject,
    usize,
    *mut PyObject,
) -> *mut PyObject;

/// Flags that the limited API names only from Python 3.12 on: of a type, and in a count of arguments.
const HAS_VECTORCALL: u32 = 1 << 11;
const OFFSET_FLAG: usize = 1 << (usize::BITS - 1);

/// It belongs to a class for good, so its references are never given up.
#[repr(C)]
struct Shortcut {
    head: PyObject,
    vectorcall: Vectorcall,
    /// `PyObject_Vectorcall`, or a function like it.
    forward: Vectorcall,
    /// The method for any call.
    general: *mut PyObject,
    /// What `forward` takes for that method, and for NumPy's.
    targets: [*mut PyObject; 2],
    rule: Rule,
}

/// How to tell a small call. A place counts the arguments, with the generator as 0.
#[derive(FromPyObject)]
pub struct Rule {
    /// The fewest values of a call that is not small.
    large: usize,
    size_place: Option<usize>,
    /// It is `None` if NumPy's method takes no `out`.
    out_place: Option<usize>,
    /// Whether a call without a size is as large as its longest argument.
    follows_arguments: bool,
    /// It holds instead of `large` where there is another argument, such as a `dtype`.
    large_with_options: Option<usize>,
}

/// A method that calls `general` unless the `rule` finds the call small. `forward` is the address
/// of `PyObject_Vectorcall`, which Python has had for longer than its limited API has.
#[pyfunction]
pub fn shortcut<'py>(
    general: Bound<'py, PyAny>,
    targets: [Bound<'py, PyAny>; 2],
    rule: Rule,
    forward: usize,
) -> PyResult<Bound<'py, PyAny>> {
    static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = general.py();
    let class = CLASS.get_or_try_init(py, || class(py))?;
    // SAFETY: the class's objects have the size of a `Shortcut`, and all fields but the head are set
    // before any use. The package passes the address of that function.
    unsafe {
        let object =
            Bound::from_owned_ptr_or_err(py, ffi::PyType_GenericAlloc(class.as_ptr().cast(), 0))?;
        let own = object.as_ptr().cast::<Shortcut>();
        (&raw mut (*own).vectorcall).write(call);
        (&raw mut (*own).forward).write(std::mem::transmute::<usize, Vectorcall>(forward));
        (&raw mut (*own).general).write(general.into_ptr());
        (&raw mut (*own).targets).write(targets.map(Bound::into_ptr));
        (&raw mut (*own).rule).write(rule);
        Ok(object)
    }
}

fn class(py: Python) -> PyResult<Py<PyAny>> {
    const OFFSET: &CStr = c"__vectorcalloffset__";
    let member = ffi::PyMemberDef {
        name: OFFSET.as_ptr(),
        type_code: ffi::Py_T_PYSSIZET,
        offset: offset_of!(Shortcut, vectorcall) as isize,
        flags: ffi::Py_READONLY,
        doc: std::ptr::null(),
    };
    let mut members = [member, ffi::PyMemberDef::default()];
    let mut slots = [
        (ffi::Py_tp_members, members.as_mut_ptr().cast()),
        (ffi::Py_tp_call, call_with_tuple as *mut c_void),
        (ffi::Py_tp_descr_get, bind as *mut c_void),
        (ffi::Py_tp_getattro, attribute as *mut c_void),
        (0, null_mut()),
    ]
    .map(|(slot, pfunc)| ffi::PyType_Slot { slot, pfunc });
    let flags = ffi::Py_TPFLAGS_METHOD_DESCRIPTOR
        | ffi::Py_TPFLAGS_IMMUTABLETYPE
        | ffi::Py_TPFLAGS_DISALLOW_INSTANTIATION;
    let mut spec = ffi::PyType_Spec {
        name: c"parlcg._native.Shortcut".as_ptr(),
        basicsize: size_of::<Shortcut>() as c_int,
        itemsize: 0,
        flags: flags as u32 | HAS_VECTORCALL,
        slots: slots.as_mut_ptr(),
    };
    // SAFETY: the lists end in zeros, Python copies them, and the names are static.
    unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyType_FromSpec(&raw mut spec)) }
        .map(Bound::unbind)
}

unsafe extern "C" fn call(
    own: *mut PyObject,
    arguments: *const *mut PyObject,
    count: usize,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls this with the GIL, on a `Shortcut`. The arguments are the positional ones,
    // and then one for each name in the tuple of keywords, if there is one.
    unsafe {
        let (py, own, count) =
            (Python::assume_attached(), &*own.cast::<Shortcut>(), count & !OFFSET_FLAG);
        if count == 0 {
            return ffi::PyObject_CallNoArgs(own.general);
        }
        let names =
            Borrowed::from_ptr_or_opt(py, keywords).map(|it| it.cast_unchecked::<PyTuple>());
        let all = count + names.map_or(0, |it| it.len());
        let argument = |at: usize| Borrowed::from_ptr(py, *arguments.add(at));
        let name =
            |at: usize| Some(names.as_ref()?.get_borrowed_item_unchecked(at.checked_sub(count)?));
        let is_small =
            all == 1 || own.rule.is_small((1..all).map(|at| (at, name(at), argument(at))));
        (own.forward)(own.targets[usize::from(is_small)], arguments, count, keywords)
    }
}

unsafe extern "C" fn call_with_tuple(
    own: *mut PyObject,
    arguments: *mut PyObject,
    keywords: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls this on a `Shortcut`, with arguments that suit any callable.
    unsafe { ffi::PyObject_Call((*own.cast::<Shortcut>()).general, arguments, keywords) }
}

/// A class gets the general method, and a generator gets a bound one.
unsafe extern "C" fn bind(
    own: *mut PyObject,
    rng: *mut PyObject,
    _: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls this with the GIL, on a `Shortcut` and a generator, `None` or null.
    unsafe {
        let py = Python::assume_attached();
        let Some(rng) = Borrowed::from_ptr_or_opt(py, rng).filter(|it| !it.is_none()) else {
            return ffi::Py_NewRef((*own.cast::<Shortcut>()).general);
        };
        static METHOD: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let method = METHOD.import(py, "types", "MethodType");
        method.and_then(|it| it.call1((Borrowed::from_ptr(py, own), rng))).map_or_else(
            |error| {
                error.restore(py);
                null_mut()
            },
            Bound::into_ptr,
        )
    }
}

/// Its name, signature and documentation are the general method's.
unsafe extern "C" fn attribute(own: *mut PyObject, name: *mut PyObject) -> *mut PyObject {
    // SAFETY: Python calls this on a `Shortcut`, with a string.
    unsafe { ffi::PyObject_GetAttr((*own.cast::<Shortcut>()).general, name) }
}

type Object<'a, 'py> = Borrowed<'a, 'py, PyAny>;

impl Rule {
    /// Each argument comes with its place, and its name if it has one. Whatever is in doubt is large.
    fn is_small<'a, 'py: 'a>(
        &self,
        arguments: impl Iterator<Item = (usize, Option<Object<'a, 'py>>, Object<'a, 'py>)>,
    ) -> bool {
        let (mut size, mut longest, mut large) = (None, 0, self.large);
        for (place, name, argument) in arguments {
            let is = |own_place: Option<usize>, own: &CStr| match name {
                None => own_place == Some(place),
                // SAFETY: a keyword is a string.
                Some(name) => unsafe {
                    ffi::PyUnicode_CompareWithASCIIString(name.as_ptr(), own.as_ptr()) == 0
                },
            };
            if is(self.size_place, c"size") {
                size = (!argument.is_none()).then(|| values_in(argument).unwrap_or(usize::MAX));
            } else if is(self.out_place, c"out") {
                if self.out_place.is_none() || !argument.is_none() {
                    let array = argument.cast_exact::<PyUntypedArray>();
                    return self.out_place.is_some() && array.is_ok_and(|it| it.len() < self.large);
                }
            } else if self.follows_arguments {
                longest = longest.max(length_of(argument));
            } else {
                large = self.large_with_options.unwrap_or(large);
            }
        }
        size.unwrap_or(longest) < large
    }
}

fn values_in(size: Object) -> Option<usize> {
    if size.is_exact_instance_of::<PyInt>() {
        // SAFETY: it is an integer. One that does not fit gives -1, and raises nothing.
        return usize::try_from(unsafe {
            ffi::PyLong_AsLongLongAndOverflow(size.as_ptr(), &mut 0)
        })
        .ok();
    }
    let Ok(shape) = size.cast_exact::<PyTuple>() else { return size.extract().ok() };
    shape.iter_borrowed().try_fold(1, |count: usize, it| count.checked_mul(it.extract().ok()?))
}

fn length_of(argument: Object) -> usize {
    if argument.is_exact_instance_of::<PyInt>() || argument.is_instance_of::<PyFloat>() {
        return 1;
    }
    match argument.cast::<PyUntypedArray>() {
        Ok(array) => array.len(),
        Err(_) => argument.len().unwrap_or(1),
    }
}
