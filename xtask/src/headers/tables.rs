//! The large tables of the core. Each entry is 16 bytes, which a GPU thread reads at once.

use parlcg_core::internal::constants::{NORMAL_F32, NORMAL_F64, QUARTER_INVERSE};
use parlcg_core::internal::{ITEM_JUMPS, normal};

use super::literal::{Literal, constant, list, table};

pub fn normal_pieces() -> String {
    let twice = |piece: &[f64; 8]| {
        format!("PARLCG_TWICE({})", Vec::from_iter(piece.chunks(2).map(braced)).join(", "))
    };
    [
        constant("normal_piece_bits", normal::PIECE_BITS as i32),
        "struct alignas(16) normal_piece_f32 { float c0, c1, c2, c3; };\n".into(),
        "struct alignas(16) normal_pair_f64 { double even, odd; };\n".into(),
        "struct alignas(128) normal_piece_f64 { normal_pair_f64 pairs[8]; };\n".into(),
        table("normal_piece_f32", "normal_pieces_f32", NORMAL_F32.0.iter().map(|it| braced(it))),
        "#define PARLCG_TWICE(...) {{__VA_ARGS__, __VA_ARGS__}}\n".into(),
        table("normal_piece_f64", "normal_pieces_f64", NORMAL_F64.0.iter().map(twice)),
        "#undef PARLCG_TWICE\n".into(),
    ]
    .concat()
}

pub fn item_jumps() -> String {
    let words = |&jump: &u128| braced(&[(jump >> 64) as u64, jump as u64]);
    let places = ITEM_JUMPS.iter().map(|place| braced_lines(place.iter().map(words)));
    [
        format!(
            "PARLCG_INLINE constexpr uint128 item_quarter_inverse() {{ return {}; }}\n",
            QUARTER_INVERSE.literal()
        ),
        "struct alignas(16) item_jump { uint64_t high, low; };\n".into(),
        format!("using item_jumps_of_place = item_jump[{}];\n", ITEM_JUMPS[0].len()),
        table("item_jumps_of_place", "item_jumps", places),
    ]
    .concat()
}

fn braced<T: Literal>(numbers: &[T]) -> String {
    format!("{{{}}}", list(numbers))
}

fn braced_lines(lines: impl Iterator<Item = String>) -> String {
    format!("{{\n{}\n}}", Vec::from_iter(lines).join(",\n"))
}
