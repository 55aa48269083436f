# shellcheck shell=bash
# A download that arrives in a results folder which has one already.
# shellcheck source=tests/grade/common.sh
source "${BASH_SOURCE%/*}/common.sh"

# A cluster's tasks may be reading them.
test_the_same_download_leaves_stored_files_in_place() {
  assign
  answer | put class/ada/lab/$add.cu
  answer | put class/bob/$add.cu
  expect 0 pmpp grade class --out results --assignment lab.json
  find results/submissions/ada -printf '%i %p\n' | sort >before
  answer 'i > n' >class/bob/$add.cu # of the same length
  expect 0 pmpp grade class --out results
  find results/submissions/ada -printf '%i %p\n' | sort | diff before - || fail "files were replaced"
  grades_are ada,10,10 bob,0,0
  mv class/ada/lab class/ada/old
  echo '// notes' >class/bob/notes.h
  expect 0 pmpp grade class --out results
  diff -r class results/submissions || fail "a new name or file was overlooked"
  rm class/bob/notes.h
  expect 0 pmpp grade class --out results
  diff -r class results/submissions || fail "a withdrawn file was kept"
}

test_a_newer_download_does_not_fail_what_a_task_has_yet_to_check() {
  assign '"time_limit": 2'
  answer | put class/ada/$add.cu
  answer 'i < n' 'for (volatile int spin = 1; spin;) {}' | put class/bob/$add.cu
  answer | put class/cyd/$add.cu
  expect 0 pmpp grade class --out results --assignment lab.json
  rm -r results/records
  echo ada/bob/cyd | put results/slurm/tasks
  pmpp grade --out results --task 0 --jobs 1 &
  eventually test -e results/records/ada/$add.json
  kill -STOP $! || true
  trap 'kill -CONT $! 2>/dev/null || true; rm -rf "$scratch"' EXIT
  mv class/cyd/$add.cu class/cyd/$add-1.cu
  expect 0 pmpp grade class --out results
  kill -CONT $! || true
  wait $!
  expect 0 pmpp grade --out results
  grades_are ada,10,10 bob,0,0 cyd,10,10
}

test_half_of_a_download_is_never_graded() {
  assign
  answer | put class/ada/$add.cu
  answer | put class/bob/$add.cu
  expect 0 pmpp grade class --out results --assignment lab.json
  answer 'i > n' >class/ada/$add.cu
  # The run breaks off at a folder that cannot be opened.
  mv results/submissions/bob . && ln -s bob results/submissions/bob
  expect 3 pmpp grade class --out results
  rm results/submissions/bob && mv bob results/submissions
  expect 2 pmpp grade --out results
  holds err "interrupted"
  expect 0 pmpp grade class --out results
  expect 0 pmpp grade --out results
  grades_are ada,0,0 bob,10,10
}

"$1"
