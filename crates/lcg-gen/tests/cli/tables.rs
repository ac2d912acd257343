//! `verify FILE` of text with titles, headers and columns.

use crate::lab::Lab;
use crate::text::{verify, verify_with};

const R_CSV: &str = "\"\",\"x\"\n\"1\",<0>\n\"2\",<1>\n\"3\",<2>\n\"4\",<3>\n";
const R_TABLE: &str = "\"x\"\n\"1\" <0>\n\"2\" <1>\n\"3\" <2>\n\"4\" <3>\n";
const PANDAS_CSV: &str = ",0\r\n0,<0>\r\n1,<1>\r\n2,<2>\r\n3,<3>\r\n";
const PANDAS_GRID: &str = ",0,1\n0,<0>,<1>\n1,<2>,<3>\n";
const PANDAS_PRINT: &str = "0    <0>\n1    <1>\n2    <2>\n3    <3>\nName: x, dtype: float64\n";

#[test]
fn titles_and_headers_are_skipped_with_a_remark() {
    verify("\"x\"\n<0>\n<1>\n<2>\n<3>\n").exits(0).says("skipped line 1 as a title or header");
    verify("Seed 42, 4 values\n\n-----\nV1;V2\n<0>;<1>\n<2>;<3>\n").exits(0).says("lines 1 to 4");
}

#[test]
fn a_damaged_first_value_is_not_hidden() {
    for first in ["NA", "#N/A", "0.77x"] {
        verify(&format!("x\n{first}\n<0>\n<1>\n<2>\n<3>\n")).fails(1, "line 2 has");
    }
    for first in ["O.77", "********"] {
        verify(&format!("{first}\n<1>\n<2>\n<3>\n")).fails(1, "skipped as titles hold no value");
    }
    verify("x = <0> <1> <2> <3>\n").fails(1, r#"line 1 has "x""#);
    verify_with("--column 2", "i,x\n0,\n1,<1>\n2,<2>\n3,<3>\n").fails(1, "index 0 (line 3)");
}

#[test]
fn nothing_is_skipped_in_a_file_that_has_a_record() {
    let lab = Lab::new();
    for edit in ["1i x", "1s/^/[1] /"] {
        lab.ok(&format!("lcg-gen -s 1 -o a.txt; sed -i '{edit}' a.txt"));
        for flags in ["", "-n 10", "-s 1"] {
            lab.run(&format!("lcg-gen verify a.txt {flags}")).fails(1, "at index 0");
        }
    }
    lab.run("lcg-gen verify a.txt --skip 1").fails(2, "has a record");
}

#[test]
fn the_labels_of_rs_console_are_no_values() {
    verify("> x\n [1] <0> <1> <2>\n [4] <3>\n").exits(0).says("R's labels");
    verify("[1] <0> <1>\n[4] <3>\n").fails(1, "differs at index 2");
    let lab = Lab::new();
    lab.ok(r"printf '[48271]\n[182605794] [1291394886]\n' | lcg-gen verify -g minstd -n 3 -");
    lab.ok(r"printf '[1]\n[2]\n' | lcg-gen verify --lcg 1,1,2^32 -s 0 -n 2 -");
}

#[test]
fn a_column_is_picked_by_number_or_name() {
    let cases = [
        (R_CSV, ["2", "x"]),
        (R_TABLE, ["2", "X"]),
        (PANDAS_CSV, ["2", "0"]),
        ("# i u\n0 <0>\n1  <1> # odd\n2 <2>\n3 <3>\n", ["2", "u"]),
        ("Run\nnote,u\n\"a, b\",<0>\n,<1>\n,\nc,<2>\nd,<3>", ["2", "u"]),
        ("n;u\n1;0,7740\n2;0,4389\n3;0,8586\n4;0,6974\n", ["2", "u"]),
        ("u\tmy v\n<0>\t9\n<1>\t9\n<2>\t\n<3>\t9\n", ["1", "u"]),
    ];
    for (table, columns) in cases {
        for column in columns {
            verify_with(&format!("--column {column}"), table).exits(0).says("4 right values");
        }
    }
    verify_with("--column y", R_CSV).fails(2, r#"has no column "y""#);
    verify_with("--column 2", "0,<0>\n1,\n2,<2>\n").fails(1, "line 2 has nothing in that column");
    verify_with("--column 1 --format bin", R_CSV).fails(2, "drop --column");
    Lab::new()
        .run("lcg-gen verify -s 1 --format text --column 1 /dev/zero")
        .fails(2, "a row of over");
}

#[test]
fn an_ambiguous_table_is_settled_by_the_flag_that_the_message_names() {
    let cases = [
        (R_CSV, "--column 2"),
        (R_TABLE, "--column 2"),
        (PANDAS_CSV, "--column 2"),
        (PANDAS_PRINT, "--column 2"),
        (PANDAS_GRID, "--column 2-"),
        ("     [,1] [,2]\n[1,] <0> <1>\n[2,] <2> <3>\n", "--column 2-"),
        ("a,<0>\nb,<1>\nc,<2>\nd,<3>\n", "--column 2"),
        ("<0>,5\n<1>,6\n<2>,7\n<3>,8\n", "--column 1"),
        ("0\n<0>\n<1>\n<2>\n<3>\n", "--skip 1"),
        ("0,1\n<0>,<1>\n<2>,<3>\n", "--skip 1"),
        ("2026-01-31\n4 values\n<0>\n<1>\n<2>\n<3>\n", "--skip 2"),
    ];
    for (table, flag) in cases {
        verify(table).fails(1, &format!("pass {flag}"));
        verify_with(flag, table).exits(0);
    }
}
