//! The splitter's tests. Each takes layouts of devices, and holds them all to the serial run.

mod callers;
mod choices;
mod delivery;
mod failures;
mod items;
mod launches;
mod reductions;
mod varying;
mod weights;

pub use callers::*;
pub use choices::*;
pub use delivery::*;
pub use failures::*;
pub use items::*;
pub use launches::*;
pub use reductions::*;
pub use varying::*;
pub use weights::*;

use parlcg::{Stream, ValueType};

use crate::{Example, Subject};

/// An odd index, a little short of a carry past 64 bits.
pub const FAR: u128 = (1 << 64) - 1_001;

/// The quickest stream, whose values are half a step each, so that a cut can split a step.
pub fn halves() -> Stream<u32> {
    Subject::named("pcg64dxsm", 3).case(ValueType::U32, Example::standard()).stream()
}

/// Declares a test for each of these functions, with the given layouts and attributes.
#[macro_export]
macro_rules! job_tests {
    ($layouts:expr $(, #[$attribute:meta])?) => {
        $crate::job_tests!(
            @each $layouts, cfg_attr(all(), test $(, $attribute)?):
            fills_equal_the_serial_run
            a_fill_of_many_parts_equals_the_serial_run
            gathers_give_each_id_its_values
            items_draw_what_their_generators_do
            items_draw_from_their_own_steps
            each_value_has_its_own_row_of_weights
            permutations_equal_the_reference
            each_item_gets_a_new_permutation
            an_array_gives_what_each_scalar_does
            chunks_arrive_in_order
            a_fold_sees_each_value_once
            a_split_hands_out_each_item_once
            checksums_equal_the_serial_one
            the_verifier_finds_no_difference
            sums_equal_the_reference
            long_sums_are_exact
            stats_are_right_and_have_the_same_bits
            an_error_ends_an_endless_job
            a_panic_ends_an_endless_job
            bad_arguments_are_refused
        );
    };
    (@each $layouts:expr, $attributes:meta: $($name:ident)+) => {$(
        #[$attributes]
        fn $name() {
            $crate::jobs::$name(&$layouts);
        }
    )+};
}
