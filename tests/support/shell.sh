# shellcheck shell=bash
# For tests written in shell: a scratch folder, and checks on a command's status and output.
set -euo pipefail

scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT

fail() {
  printf 'FAILED: %s\n' "$*"
  tail -n 60 "$scratch"/{out,err} 2>/dev/null
  exit 1
}

skip() { echo "SKIPPED: $*" && exit 77; }

# expect STATUS COMMAND...: keeps its output in $scratch/out and $scratch/err.
expect() {
  local status=0
  "${@:2}" >"$scratch/out" 2>"$scratch/err" || status=$?
  ((status == $1)) || fail "${*:2} gave status $status, not $1"
}

# These take the name of a file in the scratch folder, and a text.
holds() { grep -qF -- "$2" "$scratch/$1" || fail "$1 lacks '$2'"; }
lacks() { ! grep -qsF -- "$2" "$scratch/$1" || fail "$1 holds '$2'"; }
equals() { [[ $(<"$scratch/$1") == "$2" ]] || fail "$1 is '$(<"$scratch/$1")', not '$2'"; }

need() { type "$@" &>/dev/null || skip "this needs: $*"; }
has_gpu() { nvidia-smi -L 2>/dev/null | grep -q 'GPU 0'; }

# gives FILTER VALUE: what jq makes of the last command's output.
gives() {
  local found
  need jq
  found=$(jq -r "$1" "$scratch/out")
  [[ $found == "$2" ]] || fail "$1 is '$found', not '$2'"
}

# eventually COMMAND...: generous, since the machine may be busy.
eventually() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*"
    sleep 0.05
  done
}
