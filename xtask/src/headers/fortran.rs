//! The Fortran procedures that differ only in the kind and rank of an array.
//!
//! Fortran 2008 has no argument of any rank, so each generic needs a procedure for each.

/// The greatest that Fortran 2008 allows.
const GREATEST_RANK: usize = 15;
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
    /// The name and declaration of each argument, but for `stat` and `errmsg`.
    arguments: &'static [(&'static str, &'static str)],
}

const FILLED: (&str, &str) = ("values", "intent(out)");
const READ: (&str, &str) = ("values", "intent(in)");
const STREAM: (&str, &str) = ("stream", "type(parlcg_stream), intent(in)");
const FIRST: (&str, &str) = ("first", "class(*), intent(in)");
const IDS: (&str, &str) = ("ids", "class(*), intent(in), dimension(:)");
const DEVICES: (&str, &str) = ("devices", "type(parlcg_devices), intent(in)");
const DISTRIBUTION: (&str, &str) = ("distribution", "type(parlcg_distribution), intent(in)");

const FORWARDERS: [Forwarder; 6] = [
    Forwarder { generic: "fill", name: "fill", arguments: &[STREAM, FIRST, DEVICES, FILLED] },
    Forwarder { generic: "gather", name: "gather", arguments: &[STREAM, IDS, DEVICES, FILLED] },
    Forwarder {
        generic: "draw",
        name: "draw_item",
        arguments: &[("item", "type(parlcg_item), intent(inout)"), DISTRIBUTION, FILLED],
    },
    Forwarder {
        generic: "draw",
        name: "draw_items",
        arguments: &[("items", "type(parlcg_items), intent(inout)"), DISTRIBUTION, DEVICES, FILLED],
    },
    Forwarder {
        generic: "add",
        name: "add_to_sum",
        arguments: &[("total", "type(parlcg_sum), intent(inout)"), READ],
    },
    Forwarder {
        generic: "add",
        name: "add_to_checksum",
        arguments: &[("checksum", "type(parlcg_checksum), intent(inout)"), FIRST, READ],
    },
];

pub fn interfaces() -> String {
    let interface = |forwarder: &Forwarder| {
        let procedure =
            |(kind, _, rank)| format!("    module procedure {}_{kind}_{rank}\n", forwarder.name);
        let procedures: String = kinds_and_ranks().map(procedure).collect();
        format!("interface parlcg_{}\n{procedures}end interface\n", forwarder.generic)
    };
    FORWARDERS.iter().map(interface).collect()
}

pub fn procedures() -> String {
    let of = |forwarder| kinds_and_ranks().map(move |each| procedure(forwarder, each));
    FORWARDERS.iter().flat_map(of).collect()
}

/// The constants of `parlcg.h`, from its text.
pub fn constants(c_header: &str) -> String {
    let constant = |line: &str| {
        let (name, value) = line.strip_prefix("#define ")?.split_once(' ')?;
        Some(format!("integer(c_int32_t), parameter, public :: {name} = {value}\n"))
    };
    c_header.lines().filter_map(constant).collect()
}

fn kinds_and_ranks() -> impl Iterator<Item = (&'static str, &'static str, usize)> {
    let ranks = |(kind, declared)| (0..=GREATEST_RANK).map(move |rank| (kind, declared, rank));
    KINDS.into_iter().flat_map(ranks)
}

fn procedure(forwarder: &Forwarder, (kind, declared, rank): (&str, &str, usize)) -> String {
    let Forwarder { name, arguments, .. } = forwarder;
    let (shape, count, last_extent) = match rank {
        0 => (String::new(), "1_c_size_t", "1_c_size_t".into()),
        _ => (
            format!(", contiguous, dimension({})", vec![":"; rank].join(",")),
            "size(values, kind=c_size_t)",
            format!("size(values, {rank}, c_size_t)"),
        ),
    };
    let declare = |&(argument, attributes): &(&str, &str)| match argument {
        "values" => format!("    {declared}, {attributes}, target{shape} :: values\n"),
        _ => format!("    {attributes} :: {argument}\n"),
    };
    let names = Vec::from_iter(arguments.iter().map(|it| it.0)).join(", ");
    format!(
        "subroutine {name}_{kind}_{rank}({names}, stat, errmsg)\n{}    \
         integer, intent(out), optional :: stat\n    \
         character(*), intent(inout), optional :: errmsg\n    \
         type(array) :: view\n    \
         view = array(c_null_ptr, {count}, PARLCG_{}, {last_extent})\n    \
         if (view%count > 0) view%address = c_loc(values)\n    \
         call {name}({}, stat, errmsg)\nend subroutine\n",
        arguments.iter().map(declare).collect::<String>(),
        kind.to_uppercase(),
        names.replace("values", "view"),
    )
}
