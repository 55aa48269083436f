# shellcheck shell=bash
# `pmpp submit`, and what `pmpp grade` makes of its zip.
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/../study/common.sh"

submit() { pmpp submit --device sim "$@"; }

test_answers_and_their_headers_reach_the_grader() {
  enter_workspace
  expect 2 submit
  holds err "nothing to submit"
  mkdir "shäred code"
  echo '#include "size.h"' >"shäred code/launch.cuh"
  echo 'constexpr int threads = 256;' >"shäred code/size.h"
  echo 'not mine to hand in' >exercises/ch02/unused.cuh
  { echo ' # include "../../shäred code/launch.cuh"' && sed 's/256>>>/threads>>>/' "$right"; } >"$add"
  LC_ALL=C expect 0 submit --out "$scratch/class/student1.zip"
  holds out "3 files"
  holds out PASS
  expect 0 pmpp grade "$scratch/class" --out "$scratch/results" --course "$course" --device sim --disposable
  holds results/grades.csv "student1,10,10"
}

test_a_forgotten_header_shows() {
  enter_workspace
  echo 'constexpr int threads = 256;' >exercises/ch02/size.h
  { printf '%s\n' '#define SIZE "size.h"' '#include SIZE' && overrun; } >"$add"
  expect 1 submit
  holds out "$add:1"
  holds out "--add FILE"
  expect 1 submit --add exercises/ch02/size.h --json
  gives '.results[0].findings[0] | "\(.kind) \(.file):\(.line)"' "out-of-bounds $add:6"
  [[ -s submission.zip ]] || fail "work that fails was not packed"
}

test_a_package_that_grading_would_spoil_is_refused() {
  enter_workspace
  echo earlier >submission.zip
  touch exercises/ch02/table.dat "$scratch/far.h"
  { echo '#include "table.dat"' && cat "$right"; } >"$add"
  expect 2 submit
  holds err "leave out exercises/ch02/table.dat"
  { echo "#include \"$scratch/far.h\"" && cat "$right"; } >"$add"
  expect 2 submit
  holds err "include it by a relative path"
  cp "$right" "$add"
  overrun >exercises/ch02/ch02-vector-add-1.cu
  expect 2 submit --add exercises/ch02/ch02-vector-add-1.cu
  holds err "Only one file"
  expect 2 submit --out "$add"
  expect 0 cmp "$right" "$add"
  equals "my cöurse/submission.zip" earlier
}

"$1"
