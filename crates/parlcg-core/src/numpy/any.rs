//! A method that is chosen at run time.

use super::{ExponentialZiggurat, Lemire, NormalZiggurat, ScaledFraction, SingleFraction};

/// Any one of the methods.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant's type explains it")]
pub enum AnyRejection {
    Normal(NormalZiggurat),
    Exponential(ExponentialZiggurat),
    Uniform(ScaledFraction),
    Single(SingleFraction),
    Narrow(Lemire<u32, u32>),
    Widened(Lemire<u32, u64>),
    Wide(Lemire<u64, u64>),
}

/// Evaluates `$body` with the [`Rejection`](super::Rejection) inside an [`AnyRejection`].
#[doc(hidden)]
#[macro_export]
macro_rules! with_rejection {
    ($any:expr, $it:ident => $body:expr) => {
        $crate::with_rejection!(
            $any, $it => $body; Normal Exponential Uniform Single Narrow Widened Wide
        )
    };
    ($any:expr, $it:ident => $body:expr; $($variant:ident)+) => {
        match $any {
            $($crate::internal::numpy::AnyRejection::$variant($it) => $body,)+
        }
    };
}

impl AnyRejection {
    /// What its kernels are called.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Normal(_) => "normal",
            Self::Exponential(_) => "exponential",
            Self::Uniform(_) => "uniform",
            Self::Single(_) => "single",
            Self::Narrow(_) => "narrow",
            Self::Widened(_) => "widened",
            Self::Wide(_) => "wide",
        }
    }
}
