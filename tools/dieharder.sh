#!/usr/bin/env bash
# Pipes values into a subset of dieharder's tests, and prints a table of docs/choosing.md.
#
# usage: tools/dieharder.sh [GENERATOR...]           a name, or A,C,M for an LCG of your own
#        tools/dieharder.sh --keys [DIRECTION...]    ids, far-ids or steps
# Needs dieharder on the PATH, and lcg-gen or, for --keys, the example key_words.
set -eu

named="pcg64dxsm pcg64 pcg32 mrg32k3a openmc mcnp musl rand48 java mcnp48 npb minstd minstd0 msvc"
randu="65539,0,2^31"
tests=("-d 0" "-d 4" "-d 8" "-d 11" "-d 12" "-d 201 -n 4 -p 100" "-d 205" "-d 206")

generator_words() {
    if [[ $1 == *,* ]]; then option=--lcg; else option=--generator; fi
    lcg-gen -qq $option "$1" -t u32 -n inf --format bin --devices cpu
}

# The names of the tests in dieharder's output $1 that it assessed as $2.
assessed() {
    awk -F '|' -v word="$2" '$6 ~ word { gsub(/ /, "", $1); print "`" $1 "`" }' <<<"$1" |
        paste -s -d ' '
}

if [[ ${1:-} == --keys ]]; then
    shift
    heading=Across feed=key_words subjects=${*:-ids far-ids steps}
else
    heading=Generator feed=generator_words subjects=${*:-$named $randu}
fi

echo "| $heading | Failed | Weak |"
echo "|---|---|---|"
for subject in $subjects; do
    results=
    for test in "${tests[@]}"; do
        # dieharder exits with 0 when its input runs dry, so grep insists on a result.
        # shellcheck disable=SC2086 # $test is several arguments
        results+=$("$feed" "$subject" | nice dieharder -g 200 $test |
            grep -E 'PASSED|WEAK|FAILED')$'\n'
    done
    echo "| \`$subject\` | $(assessed "$results" FAILED) | $(assessed "$results" WEAK) |"
done
