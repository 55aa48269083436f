# shellcheck shell=bash
# `pmpp course new`, and courses with problems of their own.
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/../study/common.sh"
cd "$scratch" || exit

test_a_copied_exercise_is_proven_in_a_new_course() {
  expect 0 pmpp course new ch07-gray --problem grayscale --title 'Grey "tones"' --course "my cöurse"
  cd "my cöurse" || exit
  expect 0 pmpp course verify --device sim --only solution
  holds out "3 held, 0 broken"
  expect 1 pmpp check ch07-gray
  holds out "NOT STARTED"
  holds "my cöurse/exercises/ch07/ch07-gray.md" '# Grey "tones"'
  ! grep -r ch03-grayscale . || fail "the copy names its model"
}

# Trying no file leaves the claims that need no compiler: the lesson, the answers and unused files.
test_a_copy_of_any_exercise_is_complete() {
  local id
  for id in $(pmpp list --json --course "$repository" | grep -oE '"id": ?"[^"]+' | grep -oE 'ch[0-9].*'); do
    rm -rf copy
    expect 0 pmpp course new ch40-copy --like "$id" --course copy
    expect 0 pmpp course verify --course copy --device sim --only "no such title"
    holds out "2 held"
  done
  [[ -d copy ]] || fail "nothing was copied"
}

test_comments_and_layout_of_an_existing_course_stay() {
  mkdir own && cd own || exit
  printf '%s\r\n' '// Spring term: {"chapters": [' \
    '{"format": 1, "chapters": [  // in order' \
    '	{"number": 2, "title": "A ] and a }", "exercises": [' \
    '		{"id": "ch02-a", "title": "A", "problem": "vector-add", "sizes": {"n": {"max": 64}}}  // easy' \
    '	]},  // two' \
    '	{"number": 4, "title": "Reading"},' \
    '	{"number": 5, "title": "Later", "exercises": [ /* none yet */ ]}]}' >course.json
  cp course.json ../before
  local id
  for id in ch02-b ch01-c ch03-d ch04-e ch05-f ch09-g ch02-h; do
    expect 0 pmpp course new "$id" --problem vector-add
  done
  expect 0 pmpp list --json
  gives '[.exercises[].id] | join(" ")' "ch01-c ch02-a ch02-b ch02-h ch03-d ch04-e ch05-f ch09-g"
  holds own/course.json '{"max": 64}}},  // easy'
  holds own/course.json ']},  // two'
  ! grep -qv $'\r$' course.json || fail "a line lacks the file's line end"
  diff --minimal <(od -An -v -w1 -tx1 ../before) <(od -An -v -w1 -tx1 course.json) >../changes || true
  lacks changes '<'
}

test_bad_requests_change_nothing() {
  expect 2 pmpp course new ch01-a --problem reduction
  holds err "in no course"
  expect 2 pmpp course new ../ch01-a --problem reduction --course own
  expect 2 pmpp course new ch01-a --course own
  expect 2 pmpp course new ch01-a --problem reducton --course own
  holds err "Did you mean reduction?"
  expect 2 pmpp course new ch01-a --new-problem reduction --course own
  expect 2 pmpp course new ch01-a --new-problem ../up --course own
  PMPP_NVCC=/absent expect 3 pmpp course new ch01-a --new-problem mine --course own
  [[ ! -e own ]] || fail "a folder was left behind"

  expect 0 pmpp course new ch01-a --problem vector-add --course own
  echo "// mine" >own/solutions/ch01/ch01-b.cu
  cp -r own before
  expect 2 pmpp course new ch01-a --problem reduction --course own
  expect 2 pmpp course new ch01-b --problem reduction --course own
  holds err "ch01-b.cu exists"
  expect 0 diff -r before own
}

test_an_own_problem_works_from_an_installation_and_follows_edits() {
  expect 0 cmake --install "$PMPP_BUILD" --prefix installed
  PATH=$scratch/installed/bin:$PATH
  expect 0 pmpp course new ch01-scale --new-problem my-scale --course "own \$(course)"
  cd "own \$(course)" || exit
  expect 0 pmpp course verify --device sim
  holds out "8 held, 0 broken"
  expect 0 pmpp course new ch01-again --problem my-scale

  mkdir -p ../class/student1 && cp solutions/ch01/ch01-scale.cu ../class/student1
  expect 0 pmpp grade ../class --out ../results --device sim --disposable
  holds results/grades.csv "student1,10,10"

  # The reference changes, through a header, and the CPU version and the solution do not.
  echo 'constexpr double offset = 1;' >problems/offset.hpp
  sed -i -e '1i #include "offset.hpp"' -e 's/value = factor/value = offset + factor/' problems/my-scale.cpp
  expect 0 pmpp grade --out ../results --dry-run --json
  gives .checked 1
  expect 0 pmpp course record
  expect 1 pmpp course verify ch01-scale --device sim --only solution
  holds out "run_on_cpu() and answers() disagree"
  holds out "The verdict must be pass"
}

test_an_own_problem_is_built_only_when_needed_and_its_errors_have_lines() {
  expect 0 pmpp course new ch01-add --problem vector-add --course own
  cd own || exit
  expect 0 pmpp course new ch01-mine --problem vector-add
  sed -i '/ch01-mine/,$ s/"vector-add"/"mine"/' course.json
  mkdir problems
  printf '%s\n' '// Not finished.' 'int size = undeclared;' >problems/mine.cpp
  expect 0 pmpp list
  expect 0 pmpp show ch01-mine
  expect 0 pmpp hint ch01-mine
  expect 0 pmpp init ../work
  expect 0 check ch01-add --solution
  expect 3 check ch01-mine --solution
  holds out "problems/mine.cpp:2: 'undeclared' was not declared"
  holds out "int size = undeclared;"

  sed -e 's/"starter"/"mine"/' -e '/arguments.scalar("n", n)/d' \
    "$repository/grader/authoring/starter/problems/starter.cpp" >problems/mine.cpp
  expect 3 pmpp course record
  holds err "generate() leaves out n"
}

"$1"
