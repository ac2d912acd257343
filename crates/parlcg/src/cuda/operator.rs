//! Draws as a framework's operators make them: with a key in the GPU's memory, and with no wait.

use parlcg_core::internal::{ItemZero, item_from_parts};

use super::work::GpuWork;
use crate::items::Draws;
use crate::{Generator, Key, Result};

/// A bad id or element of such a draw ends its kernel, since nothing waits to refuse it.
#[derive(Clone, Copy, Debug)]
pub struct Operator {
    /// That of a sound key, which takes the place of the request's, or else 0.
    pub key_address: u64,
    /// Whether the ids are `i64`, and have not been checked.
    pub has_signed_ids: bool,
    /// Whether the key is derived again on each replay of a CUDA graph, which may then hold the draw.
    pub follows_replays: bool,
}

impl Operator {
    /// Makes `draws` this operator's, for items that have taken so many steps.
    pub(super) fn adopt(&self, draws: &mut Draws, steps_taken: u64) {
        (draws.on_gpu.key_address, draws.on_gpu.has_signed_ids) =
            (self.key_address, self.has_signed_ids);
        if self.key_address != 0 {
            let mut unit = item_from_parts([0, 1]).expect("the increment is odd");
            unit.jump_steps(steps_taken.into());
            draws.zero = ItemZero::new(unit);
        }
    }
}

impl GpuWork<'_> {
    /// Queues the deriving of the child of the key at `parent`, by the path with these words and then
    /// by the `i64` at any `number`. A damaged key or a negative number ends the kernel.
    ///
    /// # Safety
    /// They must be this GPU's memory, with room for a key at `out`.
    pub unsafe fn child(
        &self,
        parent: u64,
        words: &[u32],
        number: Option<u64>,
        out: u64,
    ) -> Result<()> {
        self.gpu.check_memory(align_of::<Key>(), out, 1)?;
        // SAFETY: by the contract.
        unsafe { self.gpu.launcher().child(parent, words, number.unwrap_or(0), out) }
    }
}
