# shellcheck shell=bash
# What the set-up, test and CI scripts share. The caller sets $root to the checkout.

environment=${XDG_DATA_HOME:-$HOME/.local/share}/pmpp/env

say() { printf 'pmpp: %s\n' "$@" >&2; }
die() { say "$@" && exit 1; }
have() { command -v "$1" >/dev/null; }

# Runs a long command, showing its progress on a terminal, and elsewhere only why it failed.
quietly() {
  local output
  if [[ -t 2 ]]; then "$@" >&2; else
    output=$("$@" 2>&1) || { tail -n 60 <<<"$output" >&2 && return 1; }
  fi
}

# at_least VERSION MINIMUM
at_least() { [[ -n $1 ]] && printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

# lock FILE WHAT: holds FILE until this shell ends, however it ends.
lock() {
  local descriptor
  { mkdir -p "${1%/*}" && exec {descriptor}>>"$1"; } || die "Cannot write to ${1%/*}."
  flock --nonblock "$descriptor" && return
  say "Waiting for another process that is $2."
  flock "$descriptor"
}

# Prints the system's first nvcc of CUDA 12 or later, searching as the pmpp binary does.
find_system_nvcc() {
  local nvcc release
  for nvcc in "$(command -v nvcc)" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" \
    "${CUDA_PATH:+$CUDA_PATH/bin/nvcc}" /usr/local/cuda*/bin/nvcc /opt/cuda/bin/nvcc; do
    [[ -x $nvcc ]] || continue
    release=$("$nvcc" --version 2>/dev/null | sed -nE 's/.*release ([0-9.]+).*/\1/p')
    at_least "$release" 12 && echo "$nvcc" && return
    [[ -z $release ]] || say "Passing over $nvcc: it is CUDA $release, and pmpp needs 12 or later."
  done
  return 1
}

# Gives this shell the tools of the last build, as the launcher gives them to pmpp.
use_build_tools() {
  local used
  used=$(sed -n 2p "${root:?}/build/.built" 2>/dev/null) || return 0
  [[ -z $used ]] || export PATH=$used/bin:$PATH PMPP_NVCC=${PMPP_NVCC:-$used/bin/nvcc}
}

# Prints a Python that has NumPy and SciPy.
find_numpy_python() {
  local python
  for python in python3 /usr/bin/python3 "$environment/bin/python3"; do
    "$python" -c 'import numpy, scipy' 2>/dev/null && command -v "$python" && return
  done
  return 1
}
