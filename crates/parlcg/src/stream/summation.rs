//! A checked request for sums of consecutive values.

use parlcg_core::internal::{Sampler, Window};
use parlcg_core::with_sampler;

use super::any::AnyStream;
use super::span::Span;
use super::typed::Stream;
use crate::error::require;
use crate::{Error, Float, Result};

#[derive(Clone, Copy)]
pub struct Summation<'a> {
    pub stream: &'a AnyStream,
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
        let stream = stream.any();
        let bound = with_sampler!(stream.sampler(), it => it.bound()).ok_or_else(|| {
            Error::parameter(
                "the distribution's tail is so heavy that sums would round its typical values: add \
                 them exactly with a Sum, or narrow it",
            )
        })?;
        let limit = Window::EXPONENT_LIMIT;
        let window = Window::holding(bound).ok_or_else(|| {
            Error::parameter(format!(
                "the terms reach {bound:e}, but sums need that to be from 2^-{limit} to 2^{limit}: \
                 scale the distribution"
            ))
        })?;
        let span = stream.span_from(first, u128::from(terms) * sums as u128)?;
        Ok(Self { stream, window, span })
    }

    /// The terms at `positions`.
    pub fn part(&self, positions: std::ops::Range<u64>) -> Self {
        Self { span: self.span.part(positions), ..*self }
    }
}
