# shellcheck shell=bash
# The autograder's scripts, run in a folder that is laid out like Gradescope's /autograder.
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/../study/common.sh"
cd "$scratch" || exit

# autograde TIME EMAIL: leaves results.json where `gives` reads.
autograde() {
  printf '{"created_at": "%s", "users": [{"email": "%s", "sid": null, "name": "Student 1"}]}' \
    "$1" "$2" >autograder/submission_metadata.json
  expect 0 env -i -C autograder PATH="$machine_path" ${PMPP_NVCC:+"PMPP_NVCC=$PMPP_NVCC"} ./run_autograder
  cp autograder/results/results.json out
}

test_the_autograder_sets_itself_up_and_grades() {
  need unzip jq nvcc
  machine_path=${PATH#*:}
  expect 0 pmpp course new ch01-scale --new-problem scale --course own
  echo '{"device": "sim", "exercises": [{"id": "ch01-scale", "points": 8}],
    "late": {"due": "2030-01-31 23:59 -05:00", "percent_per_day": 25,
      "extensions": [{"student": "student2@example.edu", "due": "2030-02-05 23:59"}]}}' >lab.json
  expect 0 pmpp course package --gradescope --course own --assignment lab.json --out autograder.zip
  mkdir -p autograder/{submission,results}
  unzip -q autograder.zip -d autograder/source
  ! find autograder | grep -E 'solutions|\.answers' || fail "the autograder holds answers"
  cp autograder/source/run_autograder autograder
  expect 0 env PATH="$machine_path" PMPP_SETUP=none bash autograder/source/setup.sh
  expect 0 ldd autograder/source/pmpp/bin/pmpp
  grep -q 'libfmt.*/bundled/' out || fail "pmpp does not use the libraries that it brought"

  mv own/solutions/ch01/ch01-scale.cu right.cu
  rm -r own
  cp right.cu autograder/submission/ch01-scale.cu
  autograde 2030-02-01T10:00:00.365935-08:00 student1@example.edu
  gives '[.score, .tests[0].status, .tests[0].max_score] | join(" ")' "6 passed 8"
  autograde 2030-02-01T10:00:00.365935-08:00 Student2@example.edu
  gives .score 8

  sed 's/i < n/i <= n/' right.cu >autograder/submission/ch01-scale.cu
  autograde 2030-01-01T00:00:00Z student1@example.edu
  gives .score 0
  holds out "i <= n"

  PMPP_NVCC=/absent expect 3 autograder/run_autograder
  [[ ! -e autograder/results/results.json ]] || fail "a fault of the machine left a score"

  mv autograder/submission/{ch01-scale,mine}.cu
  autograde 2030-01-01T00:00:00Z student1@example.edu
  gives .score 0
  holds out "mine.cu"
  holds out "one file called ch01-scale.cu"
}

test_what_gradescope_cannot_grade_is_refused() {
  make_course
  local package=(pmpp course package --gradescope --course "$course" --out autograder.zip)
  expect 2 "${package[@]}"
  holds err "ch02-library-add uses"
  echo '{"device": "gpu", "exercises": [{"id": "ch02-vector-add"}]}' >lab.json
  expect 2 "${package[@]}" --assignment lab.json
  holds err "judged on a GPU"
  echo '{"device": "sim", "exercises": [{"id": "ch02-vector-add"}],
    "late": {"due": "2030-01-31 23:59", "percent_per_day": 10}}' >lab.json
  expect 2 "${package[@]}" --assignment lab.json
  holds err "time zone"
  [[ ! -e autograder.zip ]] || fail "a zip was written"
}

"$1"
