# shellcheck shell=bash
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/common.sh"

progress=.pmpp/progress.json

# As on a full disk, no file can grow. Pipes still work.
without_space() { (trap '' XFSZ && ulimit -f 0 && "$@" 2>&1) | cat; }

test_init_again_adds_and_updates_but_keeps_what_was_edited() {
  enter_workspace
  overrun >"$add"
  echo "My notes" >>exercises/ch02/README.md
  sed -i 's/$/\r/' "${add%.cu}.md"
  rm exercises/ch03/ch03-grayscale.cu
  expect 2 check grayscale
  holds err "pmpp reset ch03-grayscale"

  echo "int newer;" | tee -a "$course"/exercises/ch02/*.{cu,md} >/dev/null
  sed -i 's/{"id": "ch03-grayscale"/{"id": "ch03-new", "title": "New", "problem": "matmul"}, &/' \
    "$course/course.json"
  echo "// TODO" >"$course/exercises/ch03/ch03-new.cu"
  expect 0 pmpp course record --stubs --course "$course"
  cd exercises || exit
  expect 0 pmpp init
  cd .. || exit
  holds out "Added exercises/ch03/ch03-new.cu"
  holds out "Added exercises/ch03/ch03-grayscale.cu"
  holds out "Updated exercises/ch02/ch02-library-add.cu"
  holds out "Updated ${add%.cu}.md"
  holds out "Kept your $add"
  overrun | cmp - "$add"
  holds "my cöurse/exercises/ch02/README.md" "My notes"
  expect 2 pmpp init exercises
  holds err "inside the workspace"
}

test_init_takes_over_no_file_that_was_there() {
  make_course
  mkdir "$workspace" && echo mine >"$workspace/README.md"
  expect 0 pmpp init "$workspace/" --course "$course"
  expect 0 pmpp init "$workspace"
  equals "my cöurse/README.md" mine
  expect 2 pmpp init "$workspace/README.md"
  expect 2 pmpp init "$scratch/other" --course "$scratch"
  [[ ! -e $scratch/other ]] || fail "a failed init left a folder"
}

test_a_workspace_outlives_a_move_and_a_damaged_manifest() {
  enter_workspace
  expect 0 pmpp hint
  overrun >"$add"
  mv "$course" "$scratch/moved course" && mv "$workspace" "$scratch/moved"
  cd "$scratch/moved" || exit
  expect 3 pmpp list
  holds err "pmpp init --course"
  echo "{" >.pmpp/workspace.json
  expect 3 pmpp list
  holds err "is damaged"
  expect 0 pmpp init --course "../moved course"
  has_record vector-add '"\(.state) \(.hints)"' "started 1"
}

test_reset_keeps_every_file_that_it_replaces() {
  enter_workspace
  echo first >"$add" && expect 0 pmpp reset vector-add
  echo second >"$add" && expect 0 pmpp reset vector-add
  holds out "kept as .pmpp/replaced/ch02-vector-add."
  cmp "$add" "$course/$add"
  expect 0 pmpp reset vector-add
  [[ $(sort .pmpp/replaced/*) == $'first\nsecond' ]] || fail "the copies are not the two files"

  echo third >"$add"
  expect 3 without_space pmpp reset vector-add
  equals "my cöurse/$add" third
}

test_a_checkout_is_a_workspace_too() {
  need git
  make_course
  cd "$course" || exit
  cp "$add" "$scratch/stub"
  overrun >"$add"
  expect 3 pmpp reset vector-add
  overrun | cmp - "$add"

  commit() { git add . && git -c user.name=Student -c user.email=student@example.com commit -qm "$1"; }
  git init -q && cp "$scratch/stub" "$add" && commit "The course"
  cp "$right" "$add" && commit "My answer"
  expect 0 check
  has_record vector-add .state passed
  [[ -z $(git status --porcelain) ]] || fail "progress shows in git"
  expect 0 pmpp init "$workspace"
  cmp "$scratch/stub" "$workspace/$add"
  expect 0 pmpp reset vector-add
  cmp "$scratch/stub" "$add"
}

# Never change stored-1: it is what students have on their disks.
test_the_first_format_is_read_whole() {
  enter_workspace
  cp -r "$here/stored-1/exercises" .
  cp "$here/stored-1/progress.json" .pmpp/
  sed "s|@COURSE@|$course|" "$here/stored-1/workspace.json" >.pmpp/workspace.json
  expect 0 pmpp progress --json
  gives '.exercises[0] | "\(.state) \(.checks) \(.hints) \(.solution_seen) \(.best.factor)"' \
    "passed 7 2 true 48.5"
  gives .current ch03-grayscale
  expect 0 pmpp progress
  holds out "best 48.5x  12.0x > 48.5x > 40.0x"

  # What this release does not know is kept: fields, and exercises that have left the course.
  expect 0 pmpp hint vector-add
  expect 0 jq -S '.exercises["ch02-vector-add"].hints = 2' "$progress"
  equals out "$(jq -S . "$here/stored-1/progress.json")"
  echo "A new page" >"$course/exercises/ch02/README.md"
  expect 0 pmpp init
  holds out "Updated exercises/ch02/README.md"
  holds "my cöurse/.pmpp/workspace.json" from_a_later_release
}

test_damaged_progress_is_set_aside() {
  local damage
  enter_workspace
  expect 0 pmpp hint
  for damage in '' '{"format": 1, "exer' '[]' '{"format": 1, "exercises": {"a": {"hints": "x"}}}'; do
    rm -rf .pmpp/replaced
    printf %s "$damage" >"$progress"
    has_record vector-add .hints 1
    holds err "set aside"
    [[ $(cat .pmpp/replaced/progress.*.json) == "$damage" ]] || fail "it was not kept"
  done
  echo damage | tee .pmpp/progress*.json >/dev/null
  has_record vector-add .hints 0
  holds err "pmpp check --all"
}

test_progress_of_a_newer_pmpp_is_left_alone() {
  enter_workspace
  echo '{"format": 2}' >"$progress"
  expect 3 pmpp list
  holds err "newer pmpp"
  cp "$right" "$add"
  expect 0 check vector-add
  holds err "not saved"
  equals "my cöurse/$progress" '{"format": 2}'
}

test_progress_survives_a_full_disk() {
  enter_workspace
  expect 0 pmpp hint
  expect 0 without_space pmpp hint
  holds out "not saved" && holds out "Second nudge"
  has_record vector-add .hints 1
  equals err ""
}

test_progress_survives_rivals_and_kills() {
  local i hints
  enter_workspace
  hints=$(printf '"%s", ' {1..500})
  sed -i "s/\"First nudge.\",/$hints/" "$course/course.json"
  for i in {1..30}; do pmpp hint >/dev/null & done
  wait
  has_record vector-add .hints 30

  for i in {1..40}; do timeout --foreground -s KILL "$((i / 2 + 1))e-3" pmpp hint >/dev/null || true; done
  has_record vector-add '.hints >= 30' true
  equals err ""
  expect 0 pmpp hint
  equals err ""
}

"$1"
