//! Text is judged at the precision of the file as a whole.

use crate::lab::Lab;
use crate::text::verify;

#[test]
fn a_zeroed_value_fails_wherever_it_stands() {
    let lab = Lab::new();
    // Every value rounds to 0.0.
    let flags = "-g pcg64 -s 42 --dist uniform:0,0.04 -n 4";
    for format in ["%s", "%.15g", "%g", "%f", "%.3e"] {
        lab.ok(&format!("lcg-gen {flags} | xargs printf '{format}\\n' > a.txt"));
        lab.ok(&format!("lcg-gen verify {flags} a.txt"));
        for (line, zero) in [(1, "0"), (2, "0.0"), (4, "0e0"), (4, "0")] {
            let script = format!("sed '{line}s/.*/{zero}/' a.txt | lcg-gen verify {flags} -");
            lab.run(&script).fails(1, &format!("index {} (line {line}): found {zero},", line - 1));
        }
    }
}

#[test]
fn only_the_values_before_a_zeroed_one_count_as_right() {
    let lab = Lab::new();
    let script = "lcg-gen -g minstd -t f64 -n 1e5 | sed '2s/.*/0/; 9s/.*/x/' \
        | lcg-gen verify -g minstd -t f64 --json -";
    let report = lab.run(script).fails(1, "index 1 (line 2)").json();
    let first = lab.json("lcg-gen verify -g minstd -t f64 -n 1 --json");
    assert_eq!((&report["count"], &report["checksum"]), (&1.into(), &first["checksum"]));
}

#[test]
fn a_lone_digit_or_a_stray_short_word_is_no_value() {
    for first in ["1", "0.8"] {
        verify(&format!("{first}\n<1>\n<2>\n<3>\n")).fails(1, "differs at index 0");
    }
    verify("1\n0.438878\n1\n0.697368\n").fails(1, "differs at index 0");
}

#[test]
fn zeros_are_right_where_the_format_gives_them() {
    let lab = Lab::new();
    let flags = "--dist normal -n 2e4";
    lab.ok(&format!("lcg-gen {flags} > full.txt"));
    let printings = [
        "%g",
        "%.1g",
        "%.2g",
        "%.0f",
        "%.1f",
        "%.3f",
        "%.0e",
        "%.0f %f",
        "%.1f %.17g",
        "%.17g %.2f",
        "%g %.3f %.2e %s",
    ];
    for format in printings {
        lab.ok(&format!("printf '{format}\\n' $(< full.txt) | lcg-gen verify {flags} -"));
    }
    // As R and Python print what they have rounded.
    let trimmed = r"printf '%.2f\n' $(< full.txt) | sed -E 's/\.?0+$//'";
    lab.ok(&format!("{trimmed} > a.txt; grep -qx 0 a.txt; lcg-gen verify {flags} a.txt"));
    verify("0.8\n0.44\n0.859\n<3>\n").exits(0);
}

#[test]
fn a_tiny_value_is_not_zero_in_a_file_of_significant_digits() {
    // The first value is 2.2e-5, which is nothing beside the second decimal of the others.
    let script = "lcg-gen -g minstd -t f64 | xargs printf '%.2g\\n' | sed '1s/.*/0.000/' \
        | lcg-gen verify -g minstd -t f64 -";
    Lab::new().run(script).fails(1, "differs at index 0");
}
