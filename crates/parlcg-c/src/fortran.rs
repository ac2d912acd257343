//! What the Fortran module's pure procedures call. A pure function may change no argument, so these
//! return nothing, and their last argument takes the status.

use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::mem::MaybeUninit;

use parlcg::prelude::*;
use parlcg::{Exponential, Float, Normal, Standard};

use crate::arguments::array_mut;
use crate::distribution::Distribution;
use crate::generator::Generator;
use crate::item::{Item, advance};
use crate::key::Key;
use crate::status::{Result, Status, parlcg_last_error, report_exact, report_rounded};
use crate::value_type::Type;
use crate::{direction, generator, item, key};

type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

macro_rules! subroutines {
    ($($name:ident($($argument:ident: $type:ty),+) => $function:expr;)+) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe, reason = "only some of the functions take pointers")]
        pub unsafe extern "C" fn $name($($argument: $type,)+ status: &mut MaybeUninit<Status>) {
            // SAFETY: the contract is the same.
            status.write(unsafe { $function($($argument),+) });
        }
    )+};
}

subroutines! {
    parlcg_pure_key_child(key: Key, path: *const c_char, out: Out<Key>) => key::parlcg_key_child;
    parlcg_pure_key_child_number(key: Key, number: u64, out: Out<Key>)
        => key::parlcg_key_child_number;
    parlcg_pure_key_item(key: Key, id: u64, out: Out<Item>) => item::parlcg_key_item;
    parlcg_pure_item_bits(item: Option<&mut Item>, out: Out<u64>) => item::parlcg_item_bits;
    parlcg_pure_item_draw(
        item: Option<&mut Item>, distribution: Option<&Distribution>, out: *mut c_void,
        count: usize, value_type: Type
    ) => item::parlcg_item_draw;
    parlcg_pure_item_direction(
        item: Option<&mut Item>, out: *mut c_void, dimensions: usize, value_type: Type
    ) => direction::parlcg_item_direction;
    parlcg_pure_generator_next(rng: Option<&mut Generator>, out: Out<u64>)
        => generator::parlcg_generator_next;
    parlcg_pure_generator_uniform(rng: Option<&mut Generator>, out: Out<f64>)
        => generator::parlcg_generator_uniform;
    parlcg_pure_generator_jump(rng: Option<&mut Generator>, steps: u64)
        => generator::parlcg_generator_jump;

    parlcg_pure_uniform_f32(item: Option<&mut Item>, out: *mut f32, count: usize) => uniform;
    parlcg_pure_uniform_f64(item: Option<&mut Item>, out: *mut f64, count: usize) => uniform;
    parlcg_pure_normal_f32(item: Option<&mut Item>, out: *mut f32, count: usize) => normal;
    parlcg_pure_normal_f64(item: Option<&mut Item>, out: *mut f64, count: usize) => normal;
    parlcg_pure_exponential_f32(item: Option<&mut Item>, out: *mut f32, count: usize) => exponential;
    parlcg_pure_exponential_f64(item: Option<&mut Item>, out: *mut f64, count: usize) => exponential;
}

/// Writes the thread's last error as Fortran's text: cut to `length`, or padded with blanks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlcg_pure_last_error(text: *mut u8, length: usize) {
    // SAFETY: the message ends in a zero, and the caller's text is as long as it says.
    let (message, text) = unsafe {
        (CStr::from_ptr(parlcg_last_error()), std::slice::from_raw_parts_mut(text, length))
    };
    text.fill(b' ');
    text.iter_mut().zip(message.to_bytes()).for_each(|(to, &from)| *to = from);
}

/// Prints an error's cause. Fortran's own `write` would hang if the failed call stands in another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parlcg_pure_complain(text: *const u8, length: usize) {
    // SAFETY: the caller's text is as long as it says.
    let text = unsafe { std::slice::from_raw_parts(text, length) };
    // If this fails, nobody can be told.
    let _ = std::io::stderr().write_all(&[b"parlcg: ", text, b"\n"].concat());
}

#[inline(always)]
unsafe fn uniform<F: Float>(item: Option<&mut Item>, out: *mut F, count: usize) -> Status
where
    Standard<F>: parlcg::Distribution<Value = F>,
{
    // SAFETY: the contract is the same.
    report_exact(|| unsafe { fill(item, &Standard::<F>::new(), out, count) })
}

#[inline(always)]
unsafe fn normal<F: Float>(item: Option<&mut Item>, out: *mut F, count: usize) -> Status {
    // SAFETY: the contract is the same.
    report_rounded(move || unsafe { fill(item, &Normal::standard(), out, count) })
}

#[inline(always)]
unsafe fn exponential<F: Float>(item: Option<&mut Item>, out: *mut F, count: usize) -> Status {
    // SAFETY: the contract is the same.
    report_rounded(move || unsafe { fill(item, &Exponential::standard(), out, count) })
}

#[inline(always)]
unsafe fn fill<D: parlcg::Distribution>(
    item: Option<&mut Item>,
    distribution: &D,
    out: *mut D::Value,
    count: usize,
) -> Result {
    // SAFETY: the caller's arrays are as long as it says.
    let out = unsafe { array_mut(out, count, "the array") }?;
    match out {
        [only] => advance(item, |rng| *only = rng.draw(distribution)),
        _ => fill_many(item, distribution, out),
    }
}

#[inline(never)]
fn fill_many<D: parlcg::Distribution>(
    item: Option<&mut Item>,
    distribution: &D,
    out: &mut [D::Value],
) -> Result {
    advance(item, |rng| out.fill_with(|| rng.draw(distribution)))
}
