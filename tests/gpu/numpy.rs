//! NumPy's own values.

use parlcg_tests::numpy::Filler;

use crate::{gpu, layouts};

#[test]
#[ignore = "needs a GPU"]
fn fills_of_its_memory_repeat_numpy() {
    Filler::Gpu(&gpu()).assert_repeats_numpy();
}

#[test]
#[ignore = "needs a GPU"]
fn every_layout_repeats_numpy() {
    layouts().iter().for_each(|devices| Filler::Host(devices).assert_repeats_numpy());
}
