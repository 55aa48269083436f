# shellcheck shell=bash
# shellcheck source=tests/grade/common.sh
source "${BASH_SOURCE%/*}/common.sh"

matmul=$repository/solutions/ch05/ch05-tiled-matmul.cu

test_partial_credit_goes_by_group_and_new_points_need_no_check() {
  local name=ch05-tiled-matmul
  put class/all/$name.cu <"$matmul"
  put class/naive/$name.cu <"$repository/solutions/ch03/ch03-matmul.cu"
  sed 's/start < k;/start < k \&\& m * n <= 128 * 64;/' "$matmul" | put class/small/$name.cu
  add=$name assign "" '"credit": {"small": 2, "medium": 3, "lesson": 5}'
  expect 0 pmpp grade class --out results --assignment lab.json
  grades_are all,10,10 naive,5,5 small,2,2

  add=$name assign "" '"points": 4, "credit": {"small": 3, "lesson": 1}'
  expect 0 pmpp grade --out results --assignment lab.json --json
  gives .checked 0
  gives '[.changes[] | "\(.student) \(.after)"] | join(", ")' "all 4, naive 3, small 3"

  decide ",,,,,Lesson,not taught yet"
  expect 0 pmpp grade --out results --json
  gives .checked 1
  grades_are all,4,4 naive,4,4 small,3,3
}

test_missing_overlap_costs_only_the_lesson() {
  local name=ch23-streams
  sed 's/piece % STREAMS/0/' "$repository/solutions/ch23/$name.cu" | put class/s1/$name.cu
  add=$name assign "" '"credit": {"small": 3, "lesson": 7}'
  expect 0 pmpp grade class --out results --assignment lab.json
  grades_are s1,3,3
  decide ",,,,,lesson,streams were not covered"
  expect 0 pmpp grade --out results
  grades_are s1,10,10
}

test_work_on_the_host_earns_no_partial_credit() {
  put class/s1/$add.cu <<'EOF'
#include <vector>
extern "C" void solve(const float* a, const float* b, float* c, int n) {
  std::vector<float> x(n), y(n);
  cudaMemcpy(x.data(), a, 4ul * n, cudaMemcpyDeviceToHost);
  cudaMemcpy(y.data(), b, 4ul * n, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) x[i] += y[i];
  cudaMemcpy(c, x.data(), 4ul * n, cudaMemcpyHostToDevice);
}
EOF
  assign "" '"credit": {"small": 1, "medium": 1}'
  expect 0 pmpp grade class --out results --assignment lab.json
  grades_are s1,0,0
}

test_a_waived_race_passes_only_with_right_outputs() {
  local race='__shared__ int last; last = i; if (last < 0) return;'
  answer | sed "/int i = /a $race" | put class/racy/$add.cu
  answer 'i < n - 1' | sed "/int i = /a $race" | put class/wrong/$add.cu
  expect 0 pmpp grade class --out results --device sim
  grades_are racy,0,0 wrong,0,0
  decide "*,$add,,,,race,barriers come next week"
  expect 0 pmpp grade class --out results
  grades_are racy,10,10 wrong,0,0
  decide
  expect 0 pmpp grade class --out results
  holds out "racy  $add  10 -> 0"
  decide ",,,,,crash,why not"
  expect 2 pmpp grade class --out results
  holds err "cannot be waived"
}

test_overrides_settle_what_is_open_and_survive_a_regrade() {
  answer | put d/student0001_LATE_1001_5001_homework.cu
  answer | put d/student0002_1002_5002_$add.cu
  answer 'i <= n' | put d/student0002_1002_5003_$add-1.cu
  assign '"late": {"due": "2030-01-31 23:59", "percent_per_day": 10, "grace_minutes": 15}' \
    '"files": ["Homework.cu"]'
  expect 3 pmpp grade d --out results --assignment lab.json
  grades_are student0001_1001,, student0002_1002,,
  holds out "does not say by how much"

  # As a spreadsheet in another country saves it.
  printf '\xEF\xBB\xBF%s\r\n' "Lab 1;;;;" >results/overrides.csv
  printf '%s\r\n' ";;;;" "Reason;Student;Exercise;Score;Submitted" '"SpeedGrader; page 2";1001;;;02.02.2030 08:00' \
    "seen in office hours;STUDENT0002_1002;$add;7,5;" >>results/overrides.csv
  cp results/overrides.csv before
  expect 0 pmpp grade d --out results
  grades_are student0001_1001,8,8 student0002_1002,7.5,7.5
  holds results/details.csv "student0001_1001,$add,pass,,10,2,,8,\"SpeedGrader; page 2\""
  holds results/details.csv "duplicate,,,0,7.5,7.5,seen in office hours"
  cmp before results/overrides.csv

  decide "1002,$add,,$add.cu,,,the first is meant" "1001,,,,2030-02-01T00:14,,within the grace"
  expect 0 pmpp grade --out results
  grades_are student0001_1001,10,10 student0002_1002,10,10

  local row
  for row in "1003,$add,5,,,,x|no submission" "1002,$add,5,,,,|needs a reason" "1002,,5,,,,x|needs an exercise" \
    "1001,,,,1/2/2030,,x|could be the month" "1002,$add,five,,,,x|not a number"; do
    decide "${row%|*}"
    expect 2 pmpp grade --out results
    tr '\n' ' ' <err >words
    holds words "${row#*|}"
  done
  decide "1002,$add,,gone.cu,,,since renamed"
  expect 3 pmpp grade --out results
  holds out "picks gone.cu"
}

test_a_regrade_redoes_what_changed_and_an_appeal_repeats_the_verdict() {
  answer | tee >(put class/s1/$add.cu) | put class/s2/$add.cu
  answer 'i < n - 1' | put class/s3/$add.cu
  expect 0 pmpp grade class --out results --device sim
  answer 'i < n && i != 300' 'printf("I saw %d\n", n);' | put class/s2/$add.cu
  answer | put class/s3/$add.cu
  rm -r class/s1
  expect 0 pmpp grade class --out results --json
  gives '"\(.checked) \([.changes[].student])"' '2 ["s2","s3"]'
  grades_are s1,10,10 s2,0,0 s3,10,10
  holds results/feedback/s2.txt "hidden case"
  lacks results/feedback/s2.txt "I saw"
  lacks results/feedback/s2.txt "c[300]"

  rm -r class
  expect 0 pmpp grade --out results --replay s2
  holds out "c[300]"
  holds out "--seed $(jq .seed results/records/s2/$add.json)"
  holds out "That is the verdict on record."
}

test_a_fault_of_the_machine_is_never_a_zero() {
  answer | put class/s1/$add.cu
  device=gpu assign
  CUDA_VISIBLE_DEVICES='' expect 3 pmpp grade class --out results --assignment lab.json
  holds err "none works"
  [[ ! -e results/grades.csv ]] || fail "the simulator took the GPU's place"

  # This nvcc refuses every exercise, the course's own solution too.
  printf '#!/bin/sh\ncase "$*" in *module.cu*) echo "error: broken"; exit 1;; esac\nexec %s "$@"\n' \
    "${PMPP_NVCC:-$(command -v nvcc)}" | put tools/bin/nvcc
  chmod +x tools/bin/nvcc
  assign
  PMPP_NVCC=$scratch/tools/bin/nvcc expect 3 pmpp grade class --out results --assignment lab.json --disposable
  grades_are s1,,
  holds out "The course's own solution"
  [[ ! -e results/gradescope/s1 ]] || fail "Gradescope would get a score"
  expect 0 pmpp grade class --out results
  grades_are s1,10,10
}

test_a_wrong_assignment_is_explained() {
  mkdir -p class/s1
  local row
  for row in '"credit": {"speed": 1}|"device": "gpu"' '"credit": {"lesson": 1}|no lesson check' \
    '"pionts": 3|Did you mean "points"'; do
    assign "" "${row%|*}"
    expect 2 pmpp grade class --out results --assignment lab.json
    holds err "${row#*|}"
  done
  assign
  expect 2 pmpp grade class --out results --assignment lab.json --device gpu
}

test_an_assignment_is_read_as_people_and_programs_write_it() {
  echo notes | put class/s1/notes.txt
  assign '"format": 1.0'
  expect 0 pmpp grade class --assignment lab.json --dry-run
  assign '"format": 1.5'
  expect 2 pmpp grade class --assignment lab.json --dry-run
  holds err "whole number"
  assign '"late": {"due": "03/02/2030", "percent_per_day": 10}'
  expect 2 pmpp grade class --assignment lab.json --dry-run
  holds err 'lab.json, "late": "due"'
  holds err "could be the month"
}

test_speed_earns_points_on_a_gpu() {
  has_gpu || skip "this needs a GPU"
  answer | put class/fast/$add.cu
  answer 'i < n' 'for (int again = 0; again < 19; ++again) add<<<(n + 255) / 256, 256>>>(a, b, c, n);' |
    put class/slow/$add.cu
  answer 'i < n && i < (1 << 24)' | put class/short/$add.cu
  device=gpu assign "" '"credit": {"medium": 2, "large": 3, "speed": 5}, "speed": {"full": 3, "zero": 6}'
  expect 0 pmpp grade class --out results --assignment lab.json
  grades_are fast,10,10 short,2,2 slow,5,5
}

test_results_of_format_1_still_open() {
  cp -r "$here/stored-1" results
  expect 0 pmpp grade --out results --json
  gives '"\(.students) \(.changes)"' "3 []"
  grades_are student0001_1001,9,9 student0002_1002,0,0 student0003_1003,4,4
  expect 0 pmpp grade --out results --replay 1002
  holds out "--seed $(jq .seed "$here/stored-1/records/student0002_1002/$add.json")"
}

"$1"
