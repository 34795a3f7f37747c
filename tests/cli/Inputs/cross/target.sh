# shellcheck shell=bash
# What holds on every target. Its arguments are the name for --target, the compiler, and the format
# of a long double.
set -euxo pipefail
target=$1 cc=$2 long_double=$3
here=$(dirname "${BASH_SOURCE[0]}")

# says STATUS TEXT ARGUMENT...
says() { bash "$here/../../exits.sh" "$1" fpmath "${@:3}" > said 2>&1 && grep -F -- "$2" said; }
# Builds and runs the reproducer of the last `explain`.
repeat() { sed -n '/^\/\/ /,$p' said > repeat.c && sh -c "$(sed -n '1s,^// ,,p' repeat.c)"; }

$cc -O2 -fno-builtin -fPIC -c "$here/planted.c"
$cc -shared planted.o -lm -o planted.so
ar rc planted.a planted.o
near=(--range 1.06:1.07 --threads 1)

says 1 'expf(0x1.1p+0)' audit expf --lib planted.so "${near[@]}" --max-ulp 1
grep -E 'expf on .* under qemu-' said
CC="$cc -DGIVEN" says 1 'expf(0x1.1p+0)' audit expf --lib "$here/planted.c" --target "$target" "${near[@]}" --max-ulp 1
grep -F -- -DGIVEN said
says 1 wrong-errno conform sqrtf --lib planted.a
says 0 'errno    ERANGE' explain sqrtf --lib planted.a -- -1
repeat | grep -F 'errno ERANGE'
says 3 'cbrtf(0x1.1p+0) of planted.so crashed' audit cbrtf --lib planted.so "${near[@]}"
says 3 'tanhf(0x1.1p+0) of planted.so hung' audit tanhf --lib planted.so "${near[@]}" --timeout 0.4
says 3 'frexpf(0x1.1p+0) of planted.so wrote beside' audit frexpf --lib planted.so "${near[@]}"

if [ "$long_double" = binary64 ]; then
  # An archive for a Cortex-M.
  [ "$target" = arm ] && cpu=cortex-m4 || cpu=cortex-m0
  echo 'float fabsf(float x) { return __builtin_fabsf(x); }' | $cc -O2 -mthumb -mcpu=$cpu -x c - -c -o m.o
  ar rc m.a m.o
  says 0 'result   0x1p+0' explain fabsf --lib m.a -- -1
  repeat | grep -F '0x1p+0, correct is 0x1p+0'
fi

if [ "$target" = armel ]; then
  says 2 'has no exception flags' audit logf --lib planted.so --flags
  says 2 "no rounding mode 'up'" audit logf --lib planted.so --rounding up
else
  says 1 spurious-overflow audit logf --lib planted.so "${near[@]}" --flags --max-ulp 1
  grep -F 'logf(0x1.1p+0)' said
  says 0 'flags    overflow, inexact' explain logf --lib planted.so --rounding up 1.0625
  repeat | tr -d '\n' | grep -Fx '0x1.f0a30ep-5, correct is 0x1.f0a30ep-5overflow, inexact, errno 0'
  says 1 'atanf(0x1.1p+0) changes the floating-point modes' audit atanf --lib planted.so "${near[@]}" --max-ulp 1
  says 0 'not a proof' audit fdim --target "$target" --count 2000 --rounding all --flags --correctly-rounded
fi

# Each kind of signature, with the target's long and long double.
fpmath conform frexpl lroundf sincosf conjl scalblnf nexttowardf totalorder ufromfpf --target "$target" --rounding nearest
says 0 "\"format\": \"$long_double\"" audit sqrtl --target "$target" --count 500 --correctly-rounded --json -
