//! The Fortran procedures that differ only in the kind and rank of an array.
//!
//! Fortran 2008 has no argument of any rank, so each generic needs a procedure for each.

use std::ops::Range;

/// Those that every compiler has, and the further ones of Fortran 2008.
pub const RANKS: Range<usize> = 0..8;
pub const HIGH_RANKS: Range<usize> = 8..16;
const KINDS: [(&str, &str); 4] = [
    ("i32", "integer(c_int32_t)"),
    ("i64", "integer(c_int64_t)"),
    ("f32", "real(c_float)"),
    ("f64", "real(c_double)"),
];

/// A procedure that passes its `values` on as an `array`, to the one with its own name.
struct Forwarder {
    generic: &'static str,
    name: &'static str,
    /// What tells it from another that passes on to the same one.
    variant: &'static str,
    arguments: Arguments,
}

/// The name and declaration of each, but for `stat` and `errmsg`.
type Arguments = &'static [(&'static str, &'static str)];

const FILLED: (&str, &str) = ("values", "intent(out)");
const READ: (&str, &str) = ("values", "intent(in)");
const STREAM: (&str, &str) = ("stream", "type(parlcg_stream), intent(in)");
const FIRST: (&str, &str) = ("first", "class(*), intent(in)");
const IDS_32: (&str, &str) = ("ids", "integer(c_int32_t), intent(in), dimension(:)");
const IDS_64: (&str, &str) = ("ids", "integer(c_int64_t), intent(in), dimension(:)");
const DEVICES: (&str, &str) = ("devices", "type(parlcg_devices), intent(in)");
const DISTRIBUTION: (&str, &str) = ("distribution", "type(parlcg_distribution), intent(in)");

const ITEM: (&str, &str) = ("item", "type(parlcg_item), intent(inout)");
const ITEMS: (&str, &str) = ("items", "type(parlcg_items), intent(inout)");
const TOTAL: (&str, &str) = ("total", "type(parlcg_sum), intent(inout)");
const CHECKSUM: (&str, &str) = ("checksum", "type(parlcg_checksum), intent(inout)");

const ERROR_ARGUMENTS: &str = "    class(*), intent(inout), optional :: stat
    character(*), intent(inout), optional :: errmsg\n";

/// An item draws these with no distribution, in either kind of real.
const STANDARD_DRAWS: [&str; 3] = ["uniform", "normal", "exponential"];

const FORWARDERS: [Forwarder; 7] = [
    Forwarder::new("fill", "fill", &[STREAM, FIRST, DEVICES, FILLED]),
    Forwarder::new("gather", "gather", &[STREAM, IDS_64, DEVICES, FILLED]),
    Forwarder {
        variant: "_by_i32",
        ..Forwarder::new("gather", "gather", &[STREAM, IDS_32, DEVICES, FILLED])
    },
    Forwarder::new("draw", "draw_item", &[ITEM, DISTRIBUTION, FILLED]),
    Forwarder::new("draw", "draw_items", &[ITEMS, DISTRIBUTION, DEVICES, FILLED]),
    Forwarder::new("add", "add_to_sum", &[TOTAL, READ]),
    Forwarder::new("add", "add_to_checksum", &[CHECKSUM, FIRST, READ]),
];

impl Forwarder {
    const fn new(generic: &'static str, name: &'static str, arguments: Arguments) -> Self {
        Self { generic, name, variant: "", arguments }
    }
}

pub fn interfaces(ranks: Range<usize>) -> String {
    let interface = |Forwarder { generic, name, variant, .. }: &Forwarder| {
        let procedure =
            |(kind, _, rank)| format!("    module procedure {name}{variant}_{kind}_{rank}\n");
        let procedures: String = kinds_and_ranks(ranks.clone()).map(procedure).collect();
        format!("interface parlcg_{generic}\n{procedures}end interface\n")
    };
    let standard = |name| {
        let procedure = |(kind, _, rank)| format!("    module procedure {name}_{kind}_{rank}\n");
        let procedures: String = reals_and_ranks(ranks.clone()).map(procedure).collect();
        format!("interface parlcg_{name}\n{procedures}end interface\n")
    };
    FORWARDERS.iter().map(interface).chain(STANDARD_DRAWS.map(standard)).collect()
}

pub fn procedures(ranks: Range<usize>) -> String {
    let of = |forwarder| kinds_and_ranks(ranks.clone()).map(move |it| procedure(forwarder, it));
    let standard = |name| reals_and_ranks(ranks.clone()).map(move |it| standard_draw(name, it));
    FORWARDERS.iter().flat_map(of).chain(STANDARD_DRAWS.into_iter().flat_map(standard)).collect()
}

/// The C library's subroutine for each standard draw and kind.
pub fn standard_draws_in_c() -> String {
    let interface = |name, kind| {
        format!(
            "    pure subroutine c_{name}_{kind}(item, values, count, status) \
             bind(c, name=\"parlcg_pure_{name}_{kind}\")\n        import\n        \
             type(c_item), intent(inout) :: item\n        type(c_ptr), value :: values\n        \
             integer(c_size_t), value :: count\n        \
             integer(c_int32_t), intent(out) :: status\n    end subroutine\n"
        )
    };
    let of = |name| reals_and_ranks(0..1).map(move |(kind, ..)| interface(name, kind));
    format!(
        "interface\n{}end interface\n",
        String::from_iter(STANDARD_DRAWS.into_iter().flat_map(of))
    )
}

/// The constants of `parlcg.h`, from its text.
pub fn constants(c_header: &str) -> String {
    let constant = |line: &str| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
        let value: i32 = value.parse().ok()?;
        Some(format!("integer(c_int32_t), parameter, public :: {name} = {value}\n"))
    };
    c_header.lines().filter_map(constant).collect()
}

fn kinds_and_ranks(
    ranks: Range<usize>,
) -> impl Iterator<Item = (&'static str, &'static str, usize)> {
    let of_kind = move |(kind, declared)| ranks.clone().map(move |rank| (kind, declared, rank));
    KINDS.into_iter().flat_map(of_kind)
}

fn reals_and_ranks(
    ranks: Range<usize>,
) -> impl Iterator<Item = (&'static str, &'static str, usize)> {
    kinds_and_ranks(ranks).filter(|(_, declared, _)| declared.starts_with("real"))
}

fn shape(rank: usize) -> String {
    match rank {
        0 => String::new(),
        _ => format!(", contiguous, dimension({})", vec![":"; rank].join(",")),
    }
}

/// It calls C directly, since it takes only a few nanoseconds.
fn standard_draw(name: &str, (kind, declared, rank): (&str, &str, usize)) -> String {
    let (shape, count) =
        (shape(rank), if rank == 0 { "1_c_size_t" } else { "size(values, kind=c_size_t)" });
    format!(
        "pure subroutine {name}_{kind}_{rank}(item, values, stat, errmsg)\n    \
         type(parlcg_item), intent(inout) :: item\n    \
         {declared}, intent(out), target{shape} :: values\n{ERROR_ARGUMENTS}    \
         type(c_ptr) :: address\n    integer(c_int32_t) :: status\n    \
         address = c_null_ptr\n    if ({count} > 0) address = c_loc(values)\n    \
         call c_{name}_{kind}(item%c, address, {count}, status)\n    \
         if (status /= PARLCG_OK .or. present(stat)) call report(status, stat, errmsg)\n\
         end subroutine\n"
    )
}

fn procedure(forwarder: &Forwarder, (kind, declared, rank): (&str, &str, usize)) -> String {
    let Forwarder { name, variant, arguments, .. } = forwarder;
    let (shape, pure) = (shape(rank), if arguments.contains(&ITEM) { "pure " } else { "" });
    let declare = |&(argument, attributes): &(&str, &str)| match argument {
        "values" => format!("    {declared}, {attributes}, target{shape} :: values\n"),
        _ => format!("    {attributes} :: {argument}\n"),
    };
    let names = Vec::from_iter(arguments.iter().map(|it| it.0)).join(", ");
    let passed = names.replace("values", "view");
    format!(
        "{pure}subroutine {name}{variant}_{kind}_{rank}({names}, stat, errmsg)\n{}{ERROR_ARGUMENTS}    \
         type(array) :: view\n    \
         view = array_of(PARLCG_{}, shape(values, c_size_t))\n    \
         if (view%count > 0) view%address = c_loc(values)\n    \
         call {name}({}, stat, errmsg)\nend subroutine\n",
        arguments.iter().map(declare).collect::<String>(),
        kind.to_uppercase(),
        if arguments.contains(&IDS_32) {
            passed.replace("ids", "int(ids, c_int64_t)")
        } else {
            passed
        },
    )
}
