//! Keys, and a row of values for each of many items.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use parlcg::Ids;
use parlcg::internal::advance;
use parlcg_core::internal::{key_from_words, key_to_words};

use crate::arguments::{given, put, text};
use crate::devices::Devices;
use crate::distribution::Distribution;
use crate::output::{Maker, Output};
use crate::status::{Result, Status, bad_argument, report, report_exact};
use crate::value_type::Type;

/// A seed and a path, which name one purpose of random values. It is plain data.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Key {
    words: [u32; 5],
}

/// Many items of a key, which draw together.
#[repr(C)]
pub struct Items {
    key: Key,
    /// `count` ids, or null for those from `first_id` on.
    pub ids: *const u64,
    first_id: u64,
    pub(crate) count: usize,
    /// How far each item has drawn. Start it at 0; each draw moves it on. It is `UINT64_MAX`, and
    /// no item can draw from it, once `parlcg_items_draw` has been called with no ids.
    pub(crate) steps_taken: u64,
}

/// The root key of a seed.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_key_new(seed: u64, out: Option<&mut MaybeUninit<Key>>) -> Status {
    parlcg_key_new_wide(0, seed, out)
}

/// The root key of the seed `high` * 2^64 + `low`.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_key_new_wide(
    high: u64,
    low: u64,
    out: Option<&mut MaybeUninit<Key>>,
) -> Status {
    let seed = u128::from(high) << 64 | u128::from(low);
    report(|| put(out, || Ok(parlcg::Key::new(seed).into())))
}

/// The key at `path` below `key`, in UTF-8, such as "thermostat" or "thermostat/25".
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_key_child(
    key: Key,
    path: *const c_char,
    out: Option<&mut MaybeUninit<Key>>,
) -> Status {
    // SAFETY: the caller's strings end in a zero.
    report(|| put(out, || Ok(key.opened()?.child(unsafe { text(path, "the path") }?).into())))
}

/// The key one level below `key`, for a step, a rank or any other number.
#[unsafe(no_mangle)]
#[must_use]
pub extern "C" fn parlcg_key_child_number(
    key: Key,
    number: u64,
    out: Option<&mut MaybeUninit<Key>>,
) -> Status {
    report_exact(|| put(out, || Ok(key.opened()?.child(number).into())))
}

/// Fills host memory with a row for each item: its next `count / items->count` values. Where there may
/// be no ids, call `parlcg_items_draw_rows`.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_items_draw(
    items: Option<&mut Items>,
    distribution: Option<&Distribution>,
    devices: Option<&Devices>,
    out: *mut c_void,
    count: usize,
    value_type: Type,
) -> Status {
    let out = Output { maker: Maker::Devices(devices), start: out, value_type };
    // SAFETY: the contract is the same.
    report(|| unsafe { draw(items, None, distribution, out, Size::Count(count)) })
}

/// Fills host memory with a row of `width` values for each item. With no ids, as on a rank that has
/// no particles, `items->steps_taken` still moves on as it does on the other ranks.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_items_draw_rows(
    items: Option<&mut Items>,
    distribution: Option<&Distribution>,
    devices: Option<&Devices>,
    out: *mut c_void,
    width: usize,
    value_type: Type,
) -> Status {
    let out = Output { maker: Maker::Devices(devices), start: out, value_type };
    // SAFETY: the contract is the same.
    report(|| unsafe { draw(items, None, distribution, out, Size::Width(width)) })
}

/// As `parlcg_items_draw_rows`, for items that go at their own pace. Item i stands `own_steps[i]` steps
/// further on than `items->steps_taken`. The call increases only `items->steps_taken`. Afterwards add
/// that to each of `own_steps`, and set it to 0.
#[unsafe(no_mangle)]
#[must_use]
pub unsafe extern "C" fn parlcg_items_draw_ahead(
    items: Option<&mut Items>,
    own_steps: *const u64,
    distribution: Option<&Distribution>,
    devices: Option<&Devices>,
    out: *mut c_void,
    width: usize,
    value_type: Type,
) -> Status {
    let out = Output { maker: Maker::Devices(devices), start: out, value_type };
    // SAFETY: the contract is the same.
    report(|| unsafe { draw(items, Some(own_steps), distribution, out, Size::Width(width)) })
}

pub unsafe fn draw(
    items: Option<&mut Items>,
    own_steps: Option<*const u64>,
    distribution: Option<&Distribution>,
    out: Output,
    size: Size,
) -> Result {
    let (distribution, own) =
        (given(distribution, "the distribution")?, given(items, "the items")?);
    let (mapping, rows) = (distribution.mapping(out.value_type)?, own.count);
    // SAFETY: the contract is the same.
    let mut items = unsafe { own.opened(&out) }?;
    if let Some(steps) = own_steps {
        // SAFETY: there is a count for each item.
        items = items.ahead_by(unsafe { out.list(steps, rows, "the list of steps") }?);
    }
    let (items, count) = match size {
        Size::Count(count) => (&mut items, count),
        Size::Width(width) => (items.rows_of(width), width.saturating_mul(rows)),
    };
    out.refuse_overlap(count, own.ids, rows)?;
    own_steps.map_or(Ok(()), |steps| out.refuse_overlap(count, steps, rows))?;
    // SAFETY: so is its array.
    advance(items, mapping, None, count, |it| unsafe {
        out.write(it, rows, distribution.law.arrays())
    })?;
    own.steps_taken = items.steps_taken();
    Ok(())
}

/// How a call states the size of its array.
#[derive(Clone, Copy)]
pub enum Size {
    /// All its values.
    Count(usize),
    /// Those of one item.
    Width(usize),
}

impl Items {
    /// Any list of ids lies where `out` does.
    pub unsafe fn opened<'a>(&self, out: &Output) -> Result<parlcg::Items<'a>> {
        let ids = match (self.ids.is_null(), self.first_id) {
            (true, first) => Ids::stepped(first, 1, self.count as u64)?,
            // SAFETY: the caller's list of ids is as long as it says.
            (false, 0) => unsafe { out.list(self.ids, self.count, "the list of ids") }?,
            _ => return Err(bad_argument("the items have both a list of ids and a first id")),
        };
        Ok(parlcg::Items::resume(self.key.opened()?, ids, self.steps_taken))
    }
}

impl Key {
    #[inline]
    pub fn opened(self) -> Result<parlcg::Key> {
        let refusal = "the key is damaged, or was never set";
        key_from_words(self.words).ok_or_else(|| bad_argument(refusal))
    }
}

impl From<parlcg::Key> for Key {
    fn from(key: parlcg::Key) -> Self {
        Self { words: key_to_words(&key) }
    }
}
