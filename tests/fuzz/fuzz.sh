#!/usr/bin/env bash
# fuzz.sh DRIVER SECONDS [PARSER...] fuzzes each parser named, or all, and stops at the first fault.
# The current folder keeps each parser's corpus and log, and the input behind a fault.
set -euo pipefail
seeds=$(dirname "$(readlink -f "$0")")/seeds
driver=$1 seconds=$2
shift 2
[ $# -gt 0 ] || set -- "$seeds"/*
# Each input goes through a file, and a disk would set the pace.
export TMPDIR=/dev/shm
# Each --signature that compiles stays open, as a file in memory.
ulimit -n hard

for parser in "${@##*/}"; do
  mkdir -p "corpus/$parser"
  folders=("corpus/$parser" "$seeds/$parser")
  [ "$parser" != results ] || folders+=("$seeds/../../cli/Inputs/"{schema1,released,released_579190f})
  if ! PARSER=$parser "$driver" -max_total_time="$seconds" -timeout=10 \
      -artifact_prefix="$parser-" "${folders[@]}" 2>"$parser.log"; then
    tail -n 40 "$parser.log"
    exit 1
  fi
  echo "$parser: $(tail -n 1 "$parser.log")"
done
