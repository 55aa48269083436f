# shellcheck shell=bash
# A scratch folder in which an instructor grades, and answers for students to hand in.
here=$(realpath "${BASH_SOURCE%/*}")
# shellcheck source=tests/support/shell.sh
source "$here/../support/shell.sh"
export repository
repository=$(realpath "$here/../..")
export PATH=${PMPP_BUILD:?}/bin:$PATH
cd "$scratch" || exit

add=ch02-vector-add

# answer [CONDITION [STATEMENTS]]: for ch02-vector-add. It is right with no arguments.
answer() {
  printf '%s\n' '#include <cstdio>' '#include <cstdlib>' \
    '__global__ void add(const float* a, const float* b, float* c, int n) {' \
    '  int i = blockIdx.x * blockDim.x + threadIdx.x;' \
    "  if (${1:-i < n}) c[i] = a[i] + b[i];" \
    '}' \
    'extern "C" void solve(const float* a, const float* b, float* c, int n) {' \
    "  ${2:-}" \
    '  add<<<(n + 255) / 256, 256>>>(a, b, c, n);' \
    '}'
}

# put FILE: standard input goes there.
put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

# assign [TOP-LEVEL KEYS [THE EXERCISE'S KEYS]]: writes lab.json, for ch02-vector-add.
assign() {
  echo "{\"device\": \"${device:-sim}\", ${1:+$1,} \"exercises\": [{\"id\": \"$add\" ${2:+, $2}}]}" >lab.json
}

# decide ROW...: writes the overrides.
decide() { printf '%s\n' student,exercise,score,file,submitted,waive,reason "$@" >results/overrides.csv; }

# grades_are ROW...: those of results/grades.csv, after its header.
grades_are() {
  tail -n +2 results/grades.csv >found
  equals found "$(printf '%s\n' "$@")"
}
