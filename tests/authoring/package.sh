# shellcheck shell=bash
# `pmpp course package`: the copy for students.
# shellcheck source=tests/study/terminal.sh
source "${BASH_SOURCE%/*}/../study/terminal.sh"
cd "$scratch" || exit

test_a_student_copy_holds_nothing_private_and_can_be_studied() {
  expect 0 pmpp course new ch01-scale --new-problem scale --course own
  expect 0 pmpp course new ch02-exam --problem reduction --course own
  cp own/solutions/ch01/ch01-scale.cu right.cu
  local file
  mkdir own/{results,.git}
  for file in course.json solutions/ch01/ch01-scale.cu tests/course/ch01/ch01-scale.answers README.md \
    results/class.json .git/config exercises/ch01/{answer.cu,notes.md} problems/exam.cpp data/scale/seed.txt; do
    echo "// SECRET" >>"own/$file"
  done
  echo '{"device": "sim", "seed": "SECRET", "exercises": [{"id": "ch01-scale"}]}' >own/lab.json

  expect 0 pmpp course package --course own --assignment own/lab.json --out copy/
  lacks err "has the solution"
  ! grep -r -e SECRET -e ch02-exam copy || fail "the copy gives something away"
  (cd copy && find . -type f ! -name '*.npy' | LC_ALL=C sort | xargs) >listed
  equals listed "$(echo ./{README.md,course.json,data/stubs.txt,exercises/ch01/{README.md,ch01-scale.{cu,md}},problems/scale.cpp})"
  expect 2 pmpp course package --course own --out copy
  holds err "leaves it alone"

  rm -r own
  expect 0 pmpp init work --course copy
  cd work || exit
  expect 2 pmpp solution scale --yes
  holds err "comes without a solution"
  expect 2 check scale --solution
  holds err "comes without a solution"
  expect 0 pmpp hint scale --all
  lacks out "pmpp solution"
  expect 2 pmpp report
  lacks err "--solution"
  cp ../right.cu exercises/ch01/ch01-scale.cu
  expect 0 pmpp report --device sim
  holds out PASS
  expect 0 pmpp reset scale
}

test_watch_works_without_solutions() {
  make_course
  expect 0 pmpp course package --course "$course" --out copy
  expect 0 pmpp init work --course copy
  open_terminal "bash --norc --noprofile"
  type_line "cd work && pmpp watch --device sim"
  shows "Edit $add"
  cp "$right" "work/$add"
  shows "PASS  ch02-vector-add"
}

test_a_zip_of_the_shipped_course_has_every_lesson_and_no_answer() {
  need unzip
  expect 0 pmpp course package --course "$repository" --out all.zip
  holds err "Every installation of pmpp has the solution"
  unzip -q all.zip -d all
  [[ ! -e all/solutions && ! -e all/peers && ! -e all/tests ]] || fail "it holds answers"
  expect 0 diff -r all/exercises "$repository/exercises"
  expect 0 diff <(pmpp list --course all) <(pmpp list --course "$repository")
}

test_an_answer_in_the_place_of_a_stub_is_refused() {
  make_course
  overrun >"$course/$add"
  expect 2 pmpp course package --course "$course" --out copy
  holds err "not the recorded stub"
  cp "$right" "$course/$add"
  expect 0 pmpp course record --stubs --course "$course"
  expect 2 pmpp course package --course "$course" --out copy
  holds err "is the solution"
  [[ ! -e copy ]] || fail "something was written"
}

"$1"
