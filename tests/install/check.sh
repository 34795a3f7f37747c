#!/usr/bin/env bash
# check.sh CHECK BUILD_FOLDER: uses fpmath as another project does, from outside the checkout.
set -euxo pipefail
source=$(readlink -f "$(dirname "$0")/../..")
build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$source/examples/consumer" example

# Moving the installed tree shows that nothing in it holds its own path.
install_and_move() {
  "$CMAKE" --install "$build" --prefix first >/dev/null
  mv first prefix
}

# fails_with TEXT COMMAND...
fails_with() {
  if "${@:2}" >log 2>&1; then return 1; fi
  grep -F "$1" log
}

write_expf_user() {
  cat >use.cpp <<'END'
#include <fpmath/math/expf.h>
int main() {
  float x[]{1};
  fpmath::expf(x, x);
  return x[0] != 0x1.5bf0a8p1F;
}
END
}

check_find_package() {
  install_and_move
  # The matchers need no MPI.
  "$CMAKE" -S example -B out -DCMAKE_PREFIX_PATH="$PWD/prefix" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
  "$CMAKE" --build out --target check-fpmath
  grep -F PASS out/check-fpmath-tiny.md
  "$CMAKE" --build out
  "$CMAKE" --build out --target test

  # The target builds the changed library before it checks it.
  sed -i 's/n = 12/n = 8/' example/tiny_expf.c
  fails_with 'new failure: expf' "$CMAKE" --build out --target check-fpmath
  grep -F '<failure' out/check-fpmath-tiny.xml
  fails_with 'tiny_expf_audit (Failed)' "$CMAKE" --build out --target test
  grep -F 'check-fpmath-tiny (Failed)' log
  "$CMAKE" --build out --target update-fpmath
  "$CMAKE" --build out --target check-fpmath
  rm example/accuracy.txt
  fails_with 'there is no file' "$CMAKE" --build out --target check-fpmath
  test ! -e out/check-fpmath-tiny.md

  # A project in C alone can audit, but a test that cannot fail is refused.
  mkdir plain
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(plain C)' 'enable_testing()' \
    'find_package(fpmath 0.1 REQUIRED)' \
    'fpmath_add_audit(ours FUNCTIONS expf LIBRARY fpmath:simd RANGE -2:-1.9 CORRECTLY_ROUNDED)' \
    >plain/CMakeLists.txt
  "$CMAKE" -S plain -B plain/out -DCMAKE_PREFIX_PATH="$PWD/prefix"
  "$CMAKE" --build plain/out --target test
  echo 'fpmath_add_audit(idle FUNCTIONS expf)' >>plain/CMakeLists.txt
  fails_with 'fpmath_add_audit(idle): without MAX_ULP' "$CMAKE" plain/out
}

check_pkg_config() {
  command -v pkg-config || exit 77
  install_and_move
  test -s prefix/share/man/man1/fpmath.1
  test -s prefix/share/bash-completion/completions/fpmath
  PYTHONPATH=prefix/lib/python3/dist-packages python3 -c \
    'import fpmath; assert fpmath.audit("fpmath", "exp", range=(1, 1.1), correctly_rounded=True)'
  write_expf_user
  folder=$(dirname "$(find prefix -name fpmath.pc)")
  read -ra flags <<<"${CXXFLAGS-} $(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs fpmath)"
  "$CXX" -std=c++20 use.cpp "${flags[@]}"
  ./a.out
}

# Every installed header compiles with nothing from the checkout.
check_headers() {
  install_and_move
  local shown=(math/{exact_sum,expf,expf_core,fixed128_sum,sum_mpi,stencil/simulation}.h)
  (cd prefix/include/fpmath && ls "${shown[@]}" utils/testing/matchers.h)
  find prefix/include/fpmath/{math,utils} -name '*.h' -printf '#include "%p"\n' | sort >all.cpp
  local mpi
  if mpi=$(pkg-config --cflags mpi-c); then mpi+=" -DOMPI_SKIP_MPICXX"; else sed -i /sum_mpi/d all.cpp; fi
  read -ra flags <<<"${CXXFLAGS-} $mpi"
  "$CXX" -std=gnu++20 -fsyntax-only -Iprefix/include "${flags[@]}" all.cpp
}

# Only configures, since building would repeat the whole build. The project's targets have names
# that fpmath uses when it is the top project.
check_subproject() {
  printf 'add_custom_target(%s)\n' kernel run gpu-benchmark >>example/CMakeLists.txt
  "$CMAKE" -S example -B out -DFPMATH_GIT_URL=unused -DFETCHCONTENT_SOURCE_DIR_FPMATH="$source" \
    -DFPMATH_CUDA=OFF -DFPMATH_HIP=OFF -DFPMATH_MPI=OFF
  grep -E 'fpmath-build/bin/fpmath" "audit" "expf" "--lib=.*/libtiny.so"' out/CTestTestfile.cmake
  grep -E 'fpmath-build/bin/fpmath" "check" ".*/example/accuracy.txt" "--lib=.*/libtiny.so"' \
    out/CTestTestfile.cmake
}

# CMake can find no library but Highway and OpenMP. One unoptimised kernel of each kind is enough.
check_math_alone() {
  local bare=(-DCMAKE_FIND_ROOT_PATH="$PWD/nothing" -Dhwy_DIR="$HWY_DIR"
    -DCMAKE_FIND_ROOT_PATH_MODE_{PACKAGE,INCLUDE,LIBRARY}"=ONLY"
    -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DHWY_COMPILE_ONLY_SCALAR")
  "$CMAKE" -S "$source" -B top "${bare[@]}" 2>log
  grep -F 'Only fpmath::math and fpmath::stencil' log
  fails_with fmt "$CMAKE" top -DFPMATH_HARNESS=ON

  write_expf_user
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(user CXX)' 'include(FetchContent)' \
    "FetchContent_Declare(fpmath SOURCE_DIR \"$source\")" 'FetchContent_MakeAvailable(fpmath)' \
    'add_executable(use use.cpp)' 'target_link_libraries(use PRIVATE fpmath::math)' >CMakeLists.txt
  "$CMAKE" -S . -B out "${bare[@]}"
  "$CMAKE" --build out --target use
  out/use
}

"check_$1"
