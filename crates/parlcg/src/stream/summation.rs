//! A checked request for sums of consecutive values.

use parlcg_core::internal::{AnyShape, Window};

use super::{Plan, Span, Stream};
use crate::error::require;
use crate::{Error, Float, Result};

pub struct Summation<'a> {
    pub plan: &'a Plan,
    /// The fixed point that holds any of the stream's values.
    pub window: Window,
    /// The terms of all the sums.
    pub span: Span,
}

impl<'a> Summation<'a> {
    pub fn new<T: Float>(
        stream: &'a Stream<T>,
        first: u128,
        terms: u64,
        sums: usize,
    ) -> Result<Self> {
        require!(terms > 0, "a sum needs at least 1 term");
        let plan = stream.plan();
        let bound = match plan.shape {
            AnyShape::Scaled32(shape) => shape.bound(),
            AnyShape::Scaled64(shape) => shape.bound(),
            _ => unreachable!("floats have a scaled shape"),
        };
        let limit = Window::EXPONENT_LIMIT;
        let window = Window::holding(bound).ok_or_else(|| {
            Error::parameter(format!(
                "the terms reach {bound:e}, but sums need that to be from 2^-{limit} to 2^{limit}: \
                 scale the distribution"
            ))
        })?;
        Ok(Self { plan, window, span: plan.span_from(first, u128::from(terms) * sums as u128)? })
    }
}
