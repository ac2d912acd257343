//! The driver itself, which runs in the child process.

mod api;
mod arguments;
mod cues;
mod formula;
mod generate;
mod gpu;
mod items;
mod launch;
mod memory;
mod module;
mod numpy;
mod pack;
mod pasted;
mod reduce;
mod registry;
mod tally;
mod target;
mod vary;

use std::sync::LazyLock;

use crate::Setup;

static SETUP: LazyLock<Setup> = LazyLock::new(|| {
    let json = std::env::var(crate::setup::VARIABLE);
    serde_json::from_str(&json.expect("the stand-in driver runs only under Setup::run")).unwrap()
});

type Status<T = ()> = Result<T, Code>;

/// The failures among the values of `CUresult`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Code {
    InvalidValue = 1,
    OutOfMemory = 2,
    StubLibrary = 34,
    DeviceUnavailable = 46,
    NoDevice = 100,
    NotFound = 500,
    IllegalAddress = 700,
    LaunchTimeout = 702,
    ContextIsDestroyed = 709,
    SystemDriverMismatch = 803,
    Unknown = 999,
    /// No header has this yet.
    Newer = 12_345,
}

/// Records a broken rule, and gives the code to return.
macro_rules! misuse {
    ($($message:tt)+) => {{
        $crate::Event::Misuse(format!($($message)+)).record();
        $crate::driver::Code::InvalidValue
    }};
}
use misuse;

/// Returns a [`misuse!`] unless the condition holds.
macro_rules! demand {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::driver::misuse!($($message)+));
        }
    };
}
use demand;
