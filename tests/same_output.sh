#!/usr/bin/env bash
# same_output.sh COMMAND... -- COMMAND...: each command must succeed, and print what the first did.
set -euo pipefail

command=()
for word in "$@" --; do
  if [[ $word != -- ]]; then
    command+=("$word")
    continue
  fi
  output=$("${command[@]}")
  printf '%s\n%s\n' "${command[*]}" "$output"
  [[ -n $output && $output == "${first=$output}" ]]
  command=()
done
