//! Checks what can be checked of the pointers that C passes.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use crate::status::{Failure, Result, bad_argument};

/// Stores a result where the caller asked for it.
#[inline(always)]
pub fn put<T>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T>) -> Result {
    given(out, "the place for the result")?.write(make()?);
    Ok(())
}

#[inline]
pub fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(move || flawed(name, "is null"))
}

#[cold]
fn flawed(name: &str, flaw: &str) -> Failure {
    bad_argument(format_args!("{name} {flaw}"))
}

#[cold]
fn too_long(name: &str, count: usize) -> Failure {
    flawed(name, &format!("cannot hold {count} values: is that negative?"))
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    given(NonNull::new(pointer.cast_mut()), name)?;
    // SAFETY: it is not null, and the caller's strings end in a zero.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| flawed(name, "is not UTF-8"))
}

#[inline(always)]
pub unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    // SAFETY: the start is aligned and not null, and the caller's array has `count` values.
    Ok(unsafe { checked(pointer.cast_mut(), count, name)?.as_ref() })
}

#[inline(always)]
pub unsafe fn array_mut<'a, T>(pointer: *mut T, count: usize, name: &str) -> Result<&'a mut [T]> {
    // SAFETY: as in `array`, and the caller gives the array to this call alone.
    Ok(unsafe { checked(pointer, count, name)?.as_mut() })
}

/// An array's address, on the host or a GPU, if `count` values can lie there.
#[inline(always)]
pub fn checked<T>(pointer: *mut T, count: usize, name: &str) -> Result<NonNull<[T]>> {
    let start = if count == 0 { NonNull::dangling() } else { given(NonNull::new(pointer), name)? };
    if !start.is_aligned() {
        return Err(flawed(name, "is not aligned for its type"));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(too_long(name, count));
    }
    Ok(NonNull::slice_from_raw_parts(start, count))
}
