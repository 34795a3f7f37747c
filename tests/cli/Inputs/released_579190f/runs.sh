# shellcheck shell=bash
# The commands with which commit 579190f made the files here. Each takes more options.
flags="-fno-builtin -ffp-contract=off"
source_file=(--lib ./subject.c "--cflags=$flags")
# shellcheck disable=SC2086
make_archive() { cc -O2 -fPIC $flags -c subject.c && ar rc subject.a subject.o; }
sweep() { fpmath audit sqrtf "${source_file[@]}" --range 1:1.2 --rounding nearest,up --max-ulp 0.75 "$@"; }
grid() { fpmath audit hypotf "${source_file[@]}" --symbol unexported_hypot --range 1:1.00001 --range 1:1.00001 "$@"; }
flags() { fpmath audit sqrtf "${source_file[@]}" --range 1.5:1.501 --flags "$@"; }
search() { fpmath audit sqrt --lib ./subject.a --range 1:1.9 --count 1 --max-ulp 0.7 "$@"; }
list() { fpmath audit sqrt --lib ./subject.a --symbol 'my_{}' --inputs cases.wc "$@"; }
musl() { fpmath audit expf --lib musl --range 1:1.01 "$@"; }
llvm_libc() { fpmath audit expf --lib llvm-libc --range 1:1.01 "$@"; }
conform() { fpmath conform sqrtf "${source_file[@]}" "$@"; }
hard() { fpmath hard exp --range 1:1.0000001 --bits 27 "$@"; }

# These two make one build on every Debian 12 for x86-64, since the tunables hide the processor's
# features, and the compiler's options leave out all that differs between its point releases.
any_host() (
  export GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2,-AVX512F CC="gcc-12 -fno-ident -nostdlib"
  # shellcheck disable=SC2086
  $CC -O2 -fPIC $flags -c subject.c -o any_host.o && ar rc any_host.a any_host.o &&
    fpmath audit sqrtf --range 1:1.2 --max-ulp 0.75 "$@"
)
any_host_source() { any_host "${source_file[@]}" "$@"; }
any_host_archive() { any_host --lib ./any_host.a "$@"; }
