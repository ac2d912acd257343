//! Keys and their items, against NumPy and the reference.

use num_bigint::BigInt;
use parlcg::{AnyGenerator, Cpu, Exponential, Ids, Items, Key, Normal, Sum, prelude::*};
use parlcg_core::internal::{ITEM_JUMPS, ItemZero, OWN_JUMPS};
use parlcg_kernel::{AnyRows, IdRange, Middles, RangeRows, Rows, Sink};
use parlcg_tests::{Subject, assert_refused, cpu_paths, jobs};

fn state(key: &Key, id: u64) -> Vec<u128> {
    AnyGenerator::from(key.item(id)).state().to_vec()
}

#[test]
fn items_have_numpys_states() {
    let lines = include_str!("../data/keys.txt").lines().filter(|line| !line.starts_with('#'));
    assert!(lines.clone().count() > 200);
    for line in lines {
        let [seed, path, id, x, increment] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let root = Key::new(seed.parse().unwrap());
        let key = if path == "-" { root } else { root.child(path) };
        assert_eq!(
            state(&key, id.parse().unwrap()),
            [x, increment].map(|it| it.parse().unwrap()),
            "{line}"
        );
    }
}

#[test]
fn every_entry_of_the_table_is_the_references_jump() {
    const JUMPED: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
    for place in 0..8 {
        let mut reference = Subject::named("pcg64dxsm", 42).reference;
        for byte in 1..256u64 {
            reference.jump(&(BigInt::from(JUMPED) << (8 * place)));
            assert_eq!(state(&Key::new(42), byte << (8 * place)), reference.state());
        }
    }
}

#[test]
fn text_and_numbers_name_the_same_children() {
    let root = Key::new(42);
    let expected = root.child("kick/25");
    assert_eq!(root.child("kick").child(25), expected);
    assert_eq!(root.child(&String::from("kick")).child(25usize), expected);
    assert_eq!(root.child("kick").child("25"), expected);
    assert_eq!(root.child(u64::MAX), root.child("18446744073709551615"));
    assert_ne!(root.child("kick").child("025"), expected);
    assert_ne!(root.child(25).child("kick"), expected);
}

#[test]
#[should_panic = "negative"]
fn a_negative_child_is_refused() {
    let _ = Key::new(42).child(-1);
}

#[test]
fn a_saved_key_has_the_same_items_and_children() {
    // The pool is that of NumPy's SeedSequence(42).
    let saved = r#"{"version":1,"key":[1662858758,128880814,1875164712,753753205,2026180005]}"#;
    assert_eq!(serde_json::to_string(&Key::new(42)).unwrap(), saved);
    let key = Key::new(42).child("kick");
    let loaded: Key = serde_json::from_str(&serde_json::to_string(&key).unwrap()).unwrap();
    assert_eq!(loaded.child(25).item(7), key.child(25).item(7));
    assert_refused(serde_json::from_str::<Key>(&saved.replace(":1,", ":2,")), "upgrade parlcg");
    assert_refused(serde_json::from_str::<Key>(r#"{"version":1,"key":[0,0,0,0,0]}"#), "damaged");
}

#[test]
fn every_path_draws_what_the_items_do() {
    let layouts = Vec::from_iter(cpu_paths().map(Into::into));
    jobs::items_draw_what_their_generators_do(&layouts);
    jobs::items_draw_from_their_own_steps(&layouts);
}

#[test]
fn a_simulation_gives_each_id_its_item() {
    let (key, flight) = (Key::new(1).child("flights"), Exponential::<f64>::standard());
    let expected: Sum = (5..5_000).map(|id| key.item(id).draw(&flight) * id as f64).sum();
    for threads in [1, 7] {
        let cpu = Cpu::new().with_threads(threads).unwrap();
        let add = |id: u64, mut rng: parlcg::Pcg64Dxsm, sum: &mut Sum| {
            *sum += rng.draw(&flight) * id as f64
        };
        assert_eq!(cpu.simulate_items(key, 5..5_000, add).unwrap().value(), expected.value());
    }
}

#[test]
fn a_call_that_fails_moves_nothing_on() {
    let (devices, normal) = (parlcg::Devices::default(), Normal::<f64>::standard());
    let mut items = Items::resume(Key::new(1), 0..3, 9);
    assert_refused(devices.draw(&mut items, &normal, &mut [0.0; 7]), "no equal rows for 3 items");
    assert_eq!(items.steps_taken(), 9);
    assert_refused(
        devices.draw(&mut Items::new(Key::new(1), 0..0), &normal, &mut [0.0]),
        "for 0 items",
    );
    let mut spent = Items::resume(Key::new(1), 0..1, u64::MAX);
    assert_refused(devices.draw(&mut spent, &normal, &mut [0.0]), "only 2^64 - 1 steps");
    assert_refused(Ids::stepped(5, -2, 4), "leave the range");
    assert_refused(Ids::stepped(u64::MAX, 1, 2), "leave the range");
}

/// Memory that insists on being written once at each position.
struct Once(Vec<Option<u32>>);

impl Sink<u32> for Once {
    fn store_group(&mut self, position: u64, group: [u32; 4]) {
        assert_eq!(position % 4, 0, "a group is not aligned");
        (position..).zip(group).for_each(|(at, value)| self.store(at, value));
    }

    fn store(&mut self, position: u64, value: u32) {
        assert_eq!(self.0[position as usize].replace(value), None, "{position} was written twice");
    }
}

#[test]
fn each_kernel_writes_each_draw_once() {
    let (key, threads) = (Key::new(9), 2_048);
    for (width, count) in
        [(1, 1), (1, 20_001), (3, 9_001), (7, 3_333), (8, 1_024), (100, 77), (384, 99), (9_001, 2)]
    {
        let ids = IdRange { first: 1 << 40, step: -3, count };
        let row = |position| {
            let mut rng = key.item(ids.id(position));
            (0..width).map(move |_| Some(rng.next_u32()))
        };
        let expected: Vec<_> = (0..count).flat_map(row).collect();
        let rows = Rows::<u32>::new(ItemZero::new(key.item(0)), width);

        let (job, mut memory) =
            (AnyRows::new(rows, count, threads), Once(vec![None; expected.len()]));
        for thread in 0..threads {
            let start = |row, _| rows.zero.state_of(&ITEM_JUMPS, ids.id(row));
            job.run(&OWN_JUMPS, thread, |it| it, start, |at, it| memory.store(at, it));
        }
        assert!(memory.0 == expected, "{count} rows of {width}");

        if RangeRows::<u32, u32>::suits(width, threads) {
            let (job, mut memory) =
                (RangeRows::new(rows, ids, threads), Once(vec![None; expected.len()]));
            (0..threads).for_each(|thread| {
                job.run([&ITEM_JUMPS, &OWN_JUMPS], thread, |it| it, &mut memory)
            });
            assert!(memory.0 == expected, "{count} leaping rows of {width}");
        }
    }
}

#[test]
fn the_middles_lead_to_every_item() {
    let key = Key::new(9);
    let zero = ItemZero::new(key.item(0));
    for id in (0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1, 0x9E37_79B9_7F4A_7C15 >> bit]) {
        let listed = |place| Middles::state(&zero, &ITEM_JUMPS, place);
        assert_eq!(zero.generator(Middles::reach(&zero, &ITEM_JUMPS, id, listed)), key.item(id));
    }
}

#[test]
fn an_item_has_no_substreams() {
    use parlcg::{AnyGenerator, Pcg64Dxsm, Substreams};

    let item = Key::new(42).item(0);
    assert_eq!(item, Pcg64Dxsm::seed_from_u64(42));
    assert_refused(Substreams::standard(&item), "do not nest");
    assert_refused(Substreams::new(&AnyGenerator::from(item), 1_001), "do not nest");
}

#[test]
fn items_with_no_ids_keep_count_or_refuse_to_go_on() {
    use parlcg::{Devices, Uniform, Varying};

    let (key, cpu, wide) = (Key::new(1), Devices::default(), Uniform::new(0, 9u64).unwrap());
    let steps_of = |ids: std::ops::Range<u64>| {
        let (rows, mut items) = (ids.end as usize, Items::new(key, ids));
        let highs = vec![9u64; 5 * rows];
        let varying =
            Varying::new("uniform", [0.into(), parlcg::PerValue::from(&highs[..])]).unwrap();
        cpu.draw(items.rows_of(3), &Normal::standard(), &mut vec![0f32; 3 * rows]).unwrap();
        cpu.draw(items.rows_of(2), &wide, &mut vec![0; 2 * rows]).unwrap();
        cpu.permute(items.rows_of(4), 9, &mut vec![0u32; 4 * rows]).unwrap();
        cpu.draw_varying(items.rows_of(5), &varying, &mut vec![0u64; 5 * rows]).unwrap();
        items.steps_taken()
    };
    assert_eq!([steps_of(0..0), steps_of(0..2)], [3 + 2 * 2 + 2 + 5 * 2; 2]);

    let mut nobody = Items::new(key, 0..0);
    cpu.draw(&mut nobody, &wide, &mut []).unwrap();
    cpu.draw(nobody.rows_of(3), &wide, &mut []).unwrap();
    let mut newcomer = Items::resume(key, 0..1, nobody.steps_taken());
    assert_refused(cpu.draw(&mut newcomer, &wide, &mut [0]), "drew with no ids");
    assert_refused(cpu.draw(Items::new(key, 0..2).rows_of(3), &wide, &mut [0; 4]), "rows of 3");
}
