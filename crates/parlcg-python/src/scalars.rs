//! The functions that Numba's compiled code calls by name, for one value at a time.
//!
//! Each takes its subject, its arguments and room for its result, and returns 1 if it has failed. Such code
//! stays in users' caches across upgrades, so a name keeps its meaning for ever, and a key its bytes.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::mem::MaybeUninit;
use std::slice;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use parlcg::prelude::*;
use parlcg::{Distribution, Float, Key, Normal, Pcg64Dxsm, SharedTally, Value};
use parlcg_core::for_each_parametric;
use parlcg_core::internal::{
    Choice, Elementary, Number, Parametric, choose, greatest_weight, table_len,
};
use pyo3::prelude::*;

use crate::arrays::dtype_of;

/// A whole number, with its low word first. Of any other, that word is all that counts.
#[derive(Clone, Copy)]
#[repr(C)]
struct Argument([u64; 2]);

type Arguments = [Argument; 4];
type Out<'a, T> = &'a mut MaybeUninit<T>;

static FAILURES: AtomicU64 = AtomicU64::new(0);
static LAST_FAILURE: Mutex<String> = Mutex::new(String::new());

/// The address of each.
#[pyfunction]
pub fn scalar_functions() -> BTreeMap<String, usize> {
    let mut all = BTreeMap::new();
    let mut add = |name: &str, function: *const ()| all.insert(name.into(), function.addr());
    macro_rules! add {
        ($($name:literal: $function:expr),+) => {$(add($name, $function as _);)+};
    }
    add!(
        "failures": failures, "replaced": replaced, "item": item, "child": child,
        "named_child": named_child, "add_to_tally": add_to_tally,
        "standard_normal_float64": standard_normal::<f64>, "standard_normal_float32": standard_normal::<f32>,
        "categorical_float64": categorical::<f64>, "categorical_float32": categorical::<f32>,
        "direction2_float64": direction::<f64, 2>, "direction2_float32": direction::<f32, 2>,
        "direction3_float64": direction::<f64, 3>, "direction3_float32": direction::<f32, 3>
    );
    macro_rules! add_functions {
        ($($name:literal: $tag:ident),+) => {$(
            add(concat!($name, "_float64"), function::<f64, { Elementary::$tag as u32 }> as _);
            add(concat!($name, "_float32"), function::<f32, { Elementary::$tag as u32 }> as _);
        )+};
    }
    add_functions!("exp": Exp, "log": Log, "sin": Sin, "cos": Cos, "pow": Pow);
    macro_rules! add_draws {
        ($variant:ident, $sampler:ty) => {
            let dtype = dtype_of(<$sampler as Distribution>::Value::TYPE).expect("NumPy has it");
            let draws = [draw::<$sampler, 0> as _, draw::<$sampler, 1> as _];
            for (it, draw) in <$sampler>::ROW.signatures().iter().zip(draws) {
                add(&format!("{}{}_{dtype}", it.name, it.parameters.len()), draw);
            }
        };
    }
    for_each_parametric!(add_draws);
    all
}

/// Why the last of them that failed did so, on any thread.
#[pyfunction]
pub fn last_failure() -> String {
    LAST_FAILURE.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// How many calls have failed in this process.
extern "C" fn failures(_: *const (), _: *const (), out: Out<u64>) -> u32 {
    deliver(out, Ok::<_, &str>(FAILURES.load(Ordering::SeqCst)))
}

extern "C" fn replaced(_: *const (), _: *const (), _: *const ()) -> u32 {
    fail(&"an item was used after the same call of item() had made another: keep its id instead")
}

extern "C" fn item(key: &Key, [id, ..]: &Arguments, out: Out<Pcg64Dxsm>) -> u32 {
    deliver(out, id.unsigned("an item's id").map(|id| key.item(id)))
}

extern "C" fn child(key: &Key, [number, ..]: &Arguments, out: Out<Key>) -> u32 {
    deliver(out, number.unsigned("a child's number").map(|number| key.child(number)))
}

unsafe extern "C" fn named_child(key: &Key, [text, len, ..]: &Arguments, out: Out<Key>) -> u32 {
    // SAFETY: the caller passes so many bytes.
    deliver(out, str::from_utf8(unsafe { text.slice(len) }).map(|path| key.child(path)))
}

extern "C" fn draw<S, const SIGNATURE: usize>(
    item: &mut Pcg64Dxsm,
    arguments: &Arguments,
    out: Out<<S as Distribution>::Value>,
) -> u32
where
    S: Parametric + Distribution,
{
    let signature = const { &S::ROW.signatures()[SIGNATURE % S::ROW.signatures().len()] };
    let number = |at: usize| match signature.domain.is_whole(at, <S as Distribution>::Value::TYPE) {
        true => Number::Whole(arguments[at].whole()),
        false => Number::Real(arguments[at].real()),
    };
    let sampler = S::from_arguments(signature, &[number(0), number(1), number(2), number(3)]);
    deliver(out, sampler.map(|it| item.draw(&it)))
}

/// Checking the parameters would take the commonest draw as long again.
extern "C" fn standard_normal<F: Float>(item: &mut Pcg64Dxsm, _: *const (), out: Out<F>) -> u32 {
    deliver(out, Ok::<_, &str>(item.draw(&Normal::standard())))
}

extern "C" fn direction<F: Float, const N: usize>(
    item: &mut Pcg64Dxsm,
    _: *const (),
    out: Out<[F; N]>,
) -> u32 {
    deliver(out, Ok::<_, &str>(item.direction()))
}

unsafe extern "C" fn categorical<F: Float>(
    item: &mut Pcg64Dxsm,
    [start, len, ..]: &Arguments,
    out: Out<u64>,
) -> u32 {
    // SAFETY: the caller passes so many weights.
    let weights: &[F] = unsafe { start.slice(len) };
    let (count, bits) = (weights.len(), |at: usize| weights[at].to_f64().to_bits());
    let checked = table_len(count, 1).and_then(|_| greatest_weight(count, bits));
    deliver(out, checked.map(|_| choose(item.next_u64(), count, bits)))
}

extern "C" fn function<F: Float, const TAG: u32>(
    _: *const (),
    [x, y, ..]: &Arguments,
    out: Out<F>,
) -> u32 {
    let [x, y] = [x, y].map(|it| F::from_f64(it.real()));
    deliver(out, Ok::<_, &str>(Elementary::from_tag(TAG).of(x, y)))
}

unsafe extern "C" fn add_to_tally(
    _: *const (),
    [start, len, position, term]: &Arguments,
    _: *const (),
) -> u32 {
    // SAFETY: the caller passes a tally's memory.
    SharedTally::new(unsafe { start.slice(len) }).add(position.0[0] as usize, term.real());
    0
}

#[inline(always)]
fn deliver<T>(out: Out<T>, result: Result<T, impl Display>) -> u32 {
    result.map(|it| out.write(it)).map_or_else(|cause| fail(&cause), |_| 0)
}

#[cold]
fn fail(cause: &dyn Display) -> u32 {
    *LAST_FAILURE.lock().unwrap_or_else(PoisonError::into_inner) = cause.to_string();
    FAILURES.fetch_add(1, Ordering::SeqCst);
    1
}

impl Argument {
    fn real(&self) -> f64 {
        f64::from_bits(self.0[0])
    }

    fn whole(&self) -> i128 {
        i128::from(self.0[1] as i64) << 64 | i128::from(self.0[0])
    }

    fn unsigned(&self, name: &str) -> Result<u64, String> {
        self.whole()
            .try_into()
            .map_err(|_| format!("{name} is {}, but must be 0 or more", self.whole()))
    }

    /// # Safety
    /// It must be the address of `len` elements, which outlive it.
    unsafe fn slice<T>(&self, len: &Self) -> &[T] {
        match len.0[0] as usize {
            0 => &[],
            // SAFETY: by the contract.
            len => unsafe { slice::from_raw_parts(self.0[0] as *const T, len) },
        }
    }
}
