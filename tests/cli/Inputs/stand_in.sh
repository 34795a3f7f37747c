#!/usr/bin/env bash
# Plays the tool that it is named after, on a machine that lacks three packages and offers two.
tool=$(basename "$0")
[ "$tool" != "${STAND_IN_FAILS-}" ] || exit 1
case $tool in
  id) echo "${STAND_IN_UID-1000}" ;;
  sudo) echo sudo && exec "$@" ;;
  dpkg-query) [[ ! $* =~ libmpfr-dev|libllvmlibc|musl-dev ]] && echo installed ;;
  apt-get) echo "apt-get $*" && cat && [[ $* != *libllvmlibc* ]] ;;
  cmake) echo "cmake $*" ;;
  ninja)
    echo "ninja $*"
    mkdir -p "$2/bin"
    # It has no first line that names a shell, since ./run would take that for its own script.
    rm -f "$2/bin/$3" && printf 'printf "[%%s]" "$@"; cat\n' >"$2/bin/$3"
    chmod +x "$2/bin/$3"
    ;;
esac
