//! A launch's arguments, read as the kernel crate's own types.

use std::ffi::c_void;

use super::{Status, demand};

pub struct Arguments<'a> {
    pointers: *const *const c_void,
    /// The size that the PTX declares for each parameter that is left.
    sizes: &'a [usize],
}

impl<'a> Arguments<'a> {
    /// # Safety
    /// `pointers` must point to one argument for each of `sizes`, of the type that is then taken.
    pub unsafe fn new(pointers: *const *const c_void, sizes: &'a [usize]) -> Self {
        Self { pointers, sizes }
    }

    pub fn take<T>(&mut self) -> Status<T> {
        let (declared, name) = (self.sizes.split_off_first(), std::any::type_name::<T>());
        demand!(declared == Some(&size_of::<T>()), "the PTX has {declared:?} bytes for {name}");
        // SAFETY: by the contract of `new`. Arguments are plain data.
        unsafe {
            let argument = self.pointers.read().cast::<T>().read_unaligned();
            self.pointers = self.pointers.add(1);
            Ok(argument)
        }
    }

    pub fn are_all_taken(&self) -> bool {
        self.sizes.is_empty()
    }
}

/// The size of each parameter in a list of lines such as `.param .align 8 .b8 name[160],`.
pub fn sizes(parameters: &str) -> Vec<usize> {
    let size = |parameter: &str| match parameter.split(['[', ']']).nth(1) {
        Some(bytes) => bytes.parse().unwrap(),
        None if parameter.trim_start().starts_with(".u32") => 4,
        None => 8,
    };
    parameters.split(".param").skip(1).map(size).collect()
}
