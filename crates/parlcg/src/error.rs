//! What can go wrong.

use std::fmt;

use parlcg_core::{ParameterError, SumError, TallyError};

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message is one line that names the cause.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Cause,
    cuda_code: Option<u32>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The arguments are wrong on any machine.
    Parameter,
    /// A GPU, its driver or the operating system is missing something or has failed.
    Device,
    /// The error came from [`Error::other`].
    Other,
    /// The host has too little memory.
    Memory,
}

impl Error {
    /// Wraps an error of your own, for a closure to return.
    pub fn other(cause: impl Into<Cause>) -> Self {
        Self::new(ErrorKind::Other, cause)
    }

    /// Whose fault this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What this wraps, such as a [`ParameterError`] or the argument of [`Error::other`].
    pub fn into_inner(self) -> Cause {
        self.cause
    }

    /// The `CUresult` of the call of the NVIDIA driver that failed, if that is the cause.
    pub fn cuda_code(&self) -> Option<u32> {
        self.cuda_code
    }

    fn new(kind: ErrorKind, cause: impl Into<Cause>) -> Self {
        Self { kind, cause: cause.into(), cuda_code: None }
    }

    pub(crate) fn with_cuda_code(self, cuda_code: Option<u32>) -> Self {
        Self { cuda_code, ..self }
    }

    pub(crate) fn parameter(cause: impl Into<Cause>) -> Self {
        Self::new(ErrorKind::Parameter, cause)
    }

    /// Says what failed, unless the error is the caller's own.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        match self.kind {
            ErrorKind::Device => Self { cause: format!("{subject}: {self}").into(), ..self },
            _ => self,
        }
    }

    pub(crate) fn memory(bytes: usize) -> Self {
        Self::new(ErrorKind::Memory, format!("out of memory: {bytes} bytes cannot be had"))
    }

    pub(crate) fn device(cause: impl Into<Cause>) -> Self {
        Self::new(ErrorKind::Device, cause)
    }
}

impl From<ParameterError> for Error {
    fn from(error: ParameterError) -> Self {
        Self::parameter(error)
    }
}

impl From<SumError> for Error {
    fn from(error: SumError) -> Self {
        Self::parameter(error)
    }
}

impl From<TallyError> for Error {
    fn from(error: TallyError) -> Self {
        Self::parameter(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}

/// Returns an [`ErrorKind::Parameter`] error with this message, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Error::parameter(format!($($message)+)));
        }
    };
}
pub(crate) use require;
