# shellcheck shell=bash
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/common.sh"

test_a_bare_pmpp_says_where_you_are() {
  cd "$scratch" || exit
  expect 0 pmpp
  holds out "pmpp init"
  enter_workspace
  cd exercises/ch03 || exit
  expect 0 pmpp
  holds out "0 of 3 passed, in $workspace"
  holds out "Next: ch02-vector-add"
  holds out "pmpp show ch02"
}

test_an_exercise_goes_by_id_part_or_path() {
  local name
  enter_workspace
  cd exercises/ch02 || exit
  for name in ch02-vector-add VECTOR ch02-vector-add.cu "../../$add" ./ch02-vector-add.md; do
    has_record "$name" .file "$workspace/$add"
  done
  expect 0 pmpp list . --json
  gives '.exercises | length' 2
  expect 2 pmpp show add
  holds err "ch02-vector-add, ch02-library-add"
  expect 2 pmpp hint ch02
  holds err "Name one exercise"
  expect 2 check ch04
  holds err "pmpp show ch04"

  cd / || exit
  overrun >"$workspace/$add"
  expect 1 check "$workspace/$add"
  has_record "$workspace/$add" .state failing
}

test_show_lays_out_the_lesson() {
  enter_workspace
  expect 0 pmpp show
  equals out "$(
    cat <<'EOF'
Adding
======

The first paragraph has `some code` and is long enough that it must be broken into lines, even
on the widest terminal.

  Name      Meaning
  --------  --------
  `a`       an input
  `longer`  another

1. One
   - Nested

  c[i] = *a * *b;  // as it is

Edit exercises/ch02/ch02-vector-add.cu
EOF
  )"
  printf '# Plain\033[2J\n' >"$course/exercises/ch02/README.md"
  expect 0 pmpp show ch2
  holds out 'Plain\x1b[2J'
}

test_each_hint_comes_in_its_turn() {
  enter_workspace
  expect 0 pmpp hint
  holds out First && lacks out Second
  expect 0 pmpp hint
  holds out Second && lacks out Third
  expect 0 pmpp hint && expect 0 pmpp hint
  holds out Third && holds out "no more hints"
  has_record vector-add .hints 3
  expect 0 pmpp hint grayscale
  holds out "no more hints"
}

test_the_state_follows_the_file() {
  enter_workspace
  has_record vector-add .state not-started
  overrun >"$add"
  has_record vector-add .state started
  expect 1 check
  has_record vector-add .state failing
  expect 2 pmpp solution </dev/null
  holds err --yes

  # Neither the solution nor another file counts.
  expect 0 check vector-add --solution
  expect 0 check vector-add --file "$right"
  has_record vector-add '"\(.state) \(.checks)"' "failing 1"

  cp "$right" "$add"
  expect 0 pmpp check --device sim
  echo "// A remark changes nothing." >>"$add"
  has_record vector-add '"\(.state) \(.best.estimated)"' "passed true"
  sed -i 's/255/127/; s/256/128/g' "$add"
  expect 0 pmpp progress
  holds out "edited since it passed" && holds out "x (estimated)"
  expect 0 pmpp solution </dev/null
  holds out "-  add<<<(n + 127) / 128, 128>>>"
  holds out "+  add<<<(n + 255) / 256, 256>>>"
  expect 0 pmpp check --device sim
  has_record vector-add '.speedups | length' 2

  # A long history loses its oldest entry but the best.
  expect 0 jq '.exercises[].speedups |= [.[0] + {factor: (1e9, range(1; 20))}]' .pmpp/progress.json
  cp "$scratch/out" .pmpp/progress.json
  expect 0 pmpp check --device sim vector-add
  expect 0 pmpp check --device sim vector-add
  has_record vector-add '.speedups | "\(length) \(.[0].factor == 1e9) \(.[1].factor == 2)"' "20 true true"
}

test_an_exercise_that_cannot_be_judged_is_passed_over() {
  enter_workspace
  cp "$right" "$add"
  expect 0 check
  cp "$right" exercises/ch02/ch02-library-add.cu
  expect 3 check library
  has_record library .state ungraded
  gives .current ch03-grayscale
  cp "$course"/solutions/ch03/* exercises/ch03/
  expect 0 check
  expect 0 pmpp
  holds out "wait for a GPU or a library: ch02-library-add"
}

test_files_as_students_save_them_get_the_same_verdict() {
  local file
  enter_workspace
  mkdir "é \$(x) '" && cd "é \$(x) '" || exit
  # In GBK the last of these characters ends in a backslash's byte.
  overrun | sed 's/Add one pair./向量相加 誠/' >plain
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' plain | head -c -2; } >"ch02-vector-add.cu"
  iconv -f UTF-8 -t GBK plain >"vector-add.cu"
  for file in *.cu; do
    expect 1 check "$file" --json
    gives '.results[0].findings[0] | "\(.kind) \(.line) \(.text)"' \
      "out-of-bounds 4 if (i <= n) c[i] = a[i] + b[i];"
  done
  iconv -f UTF-8 -t UTF-16 plain >"vector-add.cu"
  expect 1 check vector-add.cu
  holds out UTF-16

  cd "$workspace" || exit
  { printf '\xef\xbb\xbf' && sed 's/TODO/待办/; s/$/\r/' "$course/$add"; } >"$add"
  has_record vector-add .state not-started
}

"$1"
