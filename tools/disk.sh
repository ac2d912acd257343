#!/usr/bin/env bash
# Measures lcg-gen's peak memory, and its rate to a file against dd's.
#
#   cargo build --release -p lcg-gen && tools/disk.sh [FOLDER]
#
# FOLDER, by default target/, is on the disk to measure and needs MIB of room. Needs GNU time.
set -euo pipefail
export LC_ALL=C

lcg_gen=${LCG_GEN:-target/release/lcg-gen}
mib=${MIB:-4096}
rounds=${ROUNDS:-7}
scratch=$(mktemp -d -p "${1:-target}")
trap 'rm -rf "$scratch"' EXIT

# Prints the figure that GNU time's FORMAT gives for a command.
measure() {
    command time -f "$1" -o "$scratch/figure" "${@:2}"
    cat "$scratch/figure"
}

# Appends to the list NAME the seconds that a command takes to write a new file.
time_writing() {
    rm -f "$scratch"/out*
    sync
    measure %e "${@:2}" >>"$scratch/$1"
}

# Prints the median, lowest and highest MiB/s of the list NAME.
rates() {
    sort -n "$scratch/$1" | awk -v mib="$mib" '{ rate[NR] = mib / $1 }
        END { printf "%.0f %.0f %.0f\n", rate[int((NR + 1) / 2)], rate[NR], rate[1] }'
}

run_dd() { time_writing dd dd if=/dev/zero of="$scratch/out" bs=1M count="$mib" conv=fsync status=none; }
run_ours() { time_writing ours "$lcg_gen" -q -n "$mib*2^17" -o "$scratch/out"; }

# They take turns to go first, so that a disk that tires or warms up favours neither.
for round in $(seq "$rounds"); do
    if ((round % 2)); then run_dd; run_ours; else run_ours; run_dd; fi
done
read -r dd dd_low dd_high < <(rates dd)
read -r ours ours_low ours_high < <(rates ours)
echo "Writing and syncing $mib MiB, median of $rounds interleaved runs:"
echo "  dd       $dd MiB/s ($dd_low to $dd_high)"
echo "  lcg-gen  $ours MiB/s ($ours_low to $ours_high), $((100 * ours / dd))% of dd"

echo "Peak resident memory on $(nproc) cores, writing to /dev/null:"
for format in bin text; do
    for count in 1e9 1e10; do
        kib=$(measure %M "$lcg_gen" -q -n "$count" --format "$format" -o /dev/null)
        echo "  $format, $count values: $kib KiB"
    done
done
