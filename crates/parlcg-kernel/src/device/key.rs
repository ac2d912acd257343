//! The entry point that derives a key in the GPU's memory.

use parlcg_core::Key;
use parlcg_core::internal::{key_at_words, key_from_bytes, key_to_bytes};

use super::entry::ladder;
use super::thread;
use crate::PathWords;

#[repr(C, align(8))]
struct Bytes([u8; size_of::<Key>()]);

/// Writes the child at the path, and then at any `number`. A damaged key or a negative number traps.
#[unsafe(no_mangle)]
unsafe extern "ptx-kernel" fn child_key(
    parent: *const Bytes,
    _: PathWords,
    number: *const i64,
    out: *mut Bytes,
) {
    if thread() != 0 {
        return;
    }
    // SAFETY: the path is the second parameter, and the host passes the memory.
    unsafe {
        let (parent, path): (_, &PathWords) = (key_from_bytes(&(*parent).0), ladder());
        let mut child = key_at_words(&parent.unwrap(), &path.words[..path.count as usize]);
        if let Some(&number) = number.as_ref() {
            child = child.child(u64::try_from(number).ok().unwrap());
        }
        out.write(Bytes(key_to_bytes(&child)));
    }
}
