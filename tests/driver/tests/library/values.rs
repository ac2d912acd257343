//! Any layout gives the CPU's values, with a host thread for each device.

use parlcg::{Device, Devices, Gpu, Items, Key, Normal, Pcg32, Stream, ValueType};
use parlcg_tests::{Case, Subject, assert_refused, assert_same, jobs, serial};
use stand_in::{Event, Log, Setup};

use crate::{JOBS, devices, floats};

/// Runs the tests that a real GPU gets. `leaks` has smaller versions of the endless ones.
macro_rules! on_three_gpus {
    ($($name:ident),+ $(,)?) => {$(
        #[test]
        fn $name() {
            Setup::gpus(3).test(|| jobs::$name(&["1", "2", "3", "7", "cuda:1,cpu"].map(devices)));
        }
    )+};
}

on_three_gpus!(
    fills_equal_the_serial_run,
    a_fill_of_many_parts_equals_the_serial_run,
    gathers_give_each_id_its_values,
    items_draw_what_their_generators_do,
    chunks_arrive_in_order,
    a_fold_sees_each_value_once,
    a_split_hands_out_each_item_once,
    checksums_equal_the_serial_one,
    the_verifier_finds_no_difference,
    sums_equal_the_reference,
    long_sums_are_exact,
    stats_are_right_and_have_the_same_bits,
    bad_arguments_are_refused,
);

/// This is long enough to stage the normal's table, and the two GPUs have room for different shares.
#[test]
fn long_fills_of_normals_fit_each_gpus_shared_memory() {
    Setup::gpus(2).test(|| {
        let normals = Stream::new(Pcg32::new(1, 1), Normal::<f64>::standard());
        let checksum = |layout| devices(layout).checksum(&normals, 0..20_000_001).unwrap();
        assert_eq!(checksum("2"), checksum("cpu"));
    });
}

/// Tiles leave a little for a second launch.
#[test]
fn a_long_fill_of_128_bit_states_has_tiles() {
    const COUNT: usize = 12_000_001;
    Setup::gpus(1).test(|| {
        let gpu = Gpu::open(0).unwrap();
        let mut out = gpu.alloc(COUNT).unwrap();
        gpu.fill(&jobs::halves(), 1, &mut out).unwrap();
        assert_same(&out.to_vec().unwrap(), &serial(&jobs::halves(), 1, COUNT), "in tiles");
        let is_launch = |it: &&Event| matches!(it, Event::Launched { .. });
        assert_eq!(Log::so_far().0.iter().filter(is_launch).count(), 2);
    });
}

#[test]
fn a_long_fill_defers_failed_attempts() {
    let mut cases = Subject::named("pcg64dxsm", 5).cases();
    cases.retain(|it| matches!(it.value_type, ValueType::F64 | ValueType::I32));
    cases.extend(Case::sample());
    Setup::gpus(1).test(|| jobs::deferred_values_are_right(&Gpu::open(0).unwrap(), cases));
}

#[test]
fn each_device_has_one_host_thread() {
    Setup::gpus(3).test(|| {
        for job in JOBS {
            let before = Log::so_far().0.len();
            job(&devices("cuda:2,cuda:0,cuda:2")).unwrap();
            let threads = Log(Log::so_far().0.split_off(before)).gpus_by_thread();
            // Statistics take two passes, and each starts its own threads.
            let twice = [[0], [0], [2], [2], [2], [2]];
            assert!(threads == [[0], [2], [2]] || threads == twice, "{threads:?}");
        }
        assert_eq!(Log::so_far().started(), [0, 2]);
    });
}

#[test]
fn text_names_these_gpus_without_starting_them() {
    Setup::gpus(3).test(|| {
        for (text, ordinals, note) in [
            ("2", &[0, 1][..], None),
            ("gpu:3", &[0, 1, 2], None),
            ("all", &[0, 1, 2], None),
            ("cuda:2,cuda:2", &[2, 2], None),
            ("5", &[0, 1, 2, 0, 1], Some("5 workers share 3 GPUs; the values are the same")),
        ] {
            let (devices, gpus) = (devices(text), ordinals.iter().copied().map(Device::Gpu));
            assert_eq!((devices.list(), devices.note()), (&Vec::from_iter(gpus)[..], note));
        }
        for text in ["gpu:4", "cuda:0,cuda:3"] {
            assert_refused(text.parse::<Devices>(), "no cuda:3: the last GPU here is cuda:2");
        }
        assert_eq!(Log::so_far().0, [Event::Initialized]);
    });
}

#[test]
fn a_small_job_never_touches_the_driver() {
    Setup::gpus(2).test(|| {
        for layout in ["auto", "cpu"] {
            JOBS.iter().for_each(|job| _ = job(&devices(layout)).unwrap());
        }
        assert_eq!(Log::so_far().0, []);
    });
}

#[test]
fn a_buffer_stays_with_its_own_gpu() {
    Setup::gpus(2).test(|| {
        let [first, second] = [0, 1].map(|ordinal| Gpu::open(ordinal).unwrap());
        let mut buffer = second.alloc(999).unwrap();
        assert_refused(first.fill(&floats(), 0, &mut buffer), "another GPU");
        assert_same(&buffer.to_vec().unwrap(), &[0.0; 999], "after the refusal");
        second.fill(&floats(), 0, &mut buffer).unwrap();
        assert_same(&buffer.to_vec().unwrap(), &serial(&floats(), 0, 999), "on its own GPU");
    });
}

#[test]
fn items_draw_in_a_gpus_memory() {
    Setup::gpus(1).test(|| jobs::items_draw_in_a_gpus_memory(&Gpu::open(0).unwrap()));
}

#[test]
fn items_draw_from_their_own_steps_in_a_gpus_memory() {
    Setup::gpus(1)
        .test(|| jobs::items_draw_from_their_own_steps_in_a_gpus_memory(&Gpu::open(0).unwrap()));
}

#[test]
fn rows_of_weights_choose_in_a_gpus_memory() {
    Setup::gpus(1).test(|| jobs::rows_of_weights_choose_in_a_gpus_memory(&Gpu::open(0).unwrap()));
}

#[test]
fn choices_are_made_in_a_gpus_memory() {
    Setup::gpus(1).test(|| jobs::choices_are_made_in_a_gpus_memory(&Gpu::open(0).unwrap()));
}

#[test]
fn a_gpus_table_of_weights_is_the_hosts() {
    Setup::gpus(1).test(|| {
        for count in [60_001, 600_001] {
            jobs::a_gpus_table_of_weights_is_the_hosts(&Gpu::open(0).unwrap(), count);
        }
    });
}

#[test]
fn parameters_vary_in_a_gpus_memory() {
    Setup::gpus(1).test(|| jobs::parameters_vary_in_a_gpus_memory(&Gpu::open(0).unwrap()));
}

#[test]
fn ids_stay_with_their_own_gpu() {
    Setup::gpus(2).test(|| {
        let [first, second] = [0, 1].map(|ordinal| Gpu::open(ordinal).unwrap());
        let (ids, normal) = (second.upload(&[7u64]).unwrap(), Normal::<f64>::standard());
        let mut items = Items::new(Key::new(1), &ids);
        assert_refused(
            first.draw(&mut items, &normal, &mut first.alloc(1).unwrap()),
            "another GPU",
        );
        assert_refused(
            devices("cpu").draw(&mut items, &normal, &mut [0.0]),
            "the ids are on a GPU",
        );
        assert_eq!(items.steps_taken(), 0);
    });
}
