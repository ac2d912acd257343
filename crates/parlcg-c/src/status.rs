//! How a call reports: a status, and a message that the thread can ask for.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use parlcg::internal::{rounds_to_nearest, with_default_float_mode};
use parlcg::{ErrorKind, ParameterError, SumError};

/// What a call returns.
pub type Status = i32;
/// The call did its work.
pub const PARLCG_OK: Status = 0;
/// An argument is wrong on any machine.
pub const PARLCG_BAD_ARGUMENT: Status = 1;
/// A GPU, its driver or the operating system lacks something or has failed.
pub const PARLCG_DEVICE_ERROR: Status = 2;
/// A sum, or one of its terms, is not finite.
pub const PARLCG_NOT_FINITE: Status = 3;
/// A bug in parlcg.
pub const PARLCG_INTERNAL_ERROR: Status = 4;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed. The text lasts until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn parlcg_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// It is boxed so that a result fits in registers.
pub struct Failure(Box<(Status, String)>);

impl Failure {
    #[cold]
    fn new(status: Status, message: impl ToString) -> Self {
        Self(Box::new((status, message.to_string())))
    }
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[cold]
pub fn bad_argument(message: impl ToString) -> Failure {
    Failure::new(PARLCG_BAD_ARGUMENT, message)
}

/// Runs the body of a C function, in the default floating-point mode.
#[inline]
pub fn report(body: impl FnOnce() -> Result) -> Status {
    with_default_float_mode(|| report_exact(body))
}

/// The same for a body that never meets a subnormal number or sets off a trap, other than that on
/// rounding. Reading the whole mode takes an AMD processor longer than a draw does.
#[inline(always)]
pub fn report_rounded(body: impl FnOnce() -> Result) -> Status {
    #[cold]
    fn in_any_mode(body: impl FnOnce() -> Result) -> Status {
        report(body)
    }
    if rounds_to_nearest() { report_exact(body) } else { in_any_mode(body) }
}

/// The same for a body whose arithmetic is exact, so that no mode can change it.
#[inline(always)]
pub fn report_exact(body: impl FnOnce() -> Result) -> Status {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return PARLCG_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => of_panic(panic),
    };
    remember(failure)
}

#[cold]
fn of_panic(panic: Box<dyn Any + Send>) -> Failure {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(panic.downcast_ref().copied()).unwrap_or_default();
    Failure::new(PARLCG_INTERNAL_ERROR, format_args!("a bug in parlcg: {cause}"))
}

#[cold]
fn remember(failure: Failure) -> Status {
    let (status, message) = *failure.0;
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A thread that is ending may have no message left to set.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    status
}

impl From<parlcg::Error> for Failure {
    fn from(error: parlcg::Error) -> Self {
        match error.kind() {
            ErrorKind::Parameter => bad_argument(error),
            _ => Self::new(PARLCG_DEVICE_ERROR, error),
        }
    }
}

impl From<ParameterError> for Failure {
    fn from(error: ParameterError) -> Self {
        bad_argument(error)
    }
}

impl From<SumError> for Failure {
    fn from(error: SumError) -> Self {
        Self::new(PARLCG_NOT_FINITE, error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let message = || LAST_ERROR.with_borrow(Clone::clone);
        assert_eq!(report(|| panic!("plain")), PARLCG_INTERNAL_ERROR);
        assert_eq!(message(), c"a bug in parlcg: plain");
        assert_eq!(report(|| panic!("of {}", message().count_bytes())), PARLCG_INTERNAL_ERROR);
        assert_eq!(message(), c"a bug in parlcg: of 22");
    }
}
