//! Numbers as C++ writes them.

pub trait Literal: Copy {
    const CPP_TYPE: &str;

    fn literal(self) -> String;
}

macro_rules! impl_literal {
    ($($rust:ty as $cpp:literal, $format:literal;)+) => {$(
        impl Literal for $rust {
            const CPP_TYPE: &str = $cpp;

            fn literal(self) -> String {
                format!($format, self)
            }
        }
    )+};
}

// A float's shortest digits read back as the same float.
impl_literal! {
    f32 as "float", "{:e}F";
    f64 as "double", "{:e}";
    i32 as "int", "{}";
    u32 as "uint32_t", "{}U";
    u64 as "uint64_t", "{:#018X}U";
}

impl Literal for u128 {
    const CPP_TYPE: &str = "uint128";

    fn literal(self) -> String {
        match ((self >> 64) as u64, self as u64) {
            (0, low) => format!("{low}U"),
            (high, low) => format!("uint128::of_words({}, {})", high.literal(), low.literal()),
        }
    }
}

pub fn list<T: Literal>(numbers: &[T]) -> String {
    Vec::from_iter(numbers.iter().map(|number| number.literal())).join(", ")
}

pub fn constant<T: Literal>(name: &str, value: T) -> String {
    format!("inline constexpr {} {name} = {};\n", T::CPP_TYPE, value.literal())
}

/// A function that returns an array. Within one, the host and a GPU each get their own copy.
///
/// Its rows are hidden from clang-tidy, which would spend a minute on them in each of a user's files.
pub fn table(element: &str, name: &str, rows: impl Iterator<Item = String>) -> String {
    let rows = Vec::from_iter(rows.map(|row| format!("{row},\n")));
    let (len, rows) =
        (rows.len(), format!("#ifndef __clang_analyzer__\n{}#endif\n", rows.concat()));
    format!(
        "PARLCG_ROUTINE\nPARLCG_INLINE const {element}* {name}() {{\n    \
         alignas(128) PARLCG_TABLE {element} table[{len}] = {{\n{rows}    }};\n    return table;\n}}\n"
    )
}
