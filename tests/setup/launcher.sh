# shellcheck shell=bash disable=SC2016,SC2119
# When ./pmpp builds and what it passes on, and how tests/run counts.
# shellcheck source=tests/setup/machine.sh
source "${BASH_SOURCE%/*}/machine.sh"

test_launcher_builds_once_and_then_only_runs() {
  expect 0 pmpp
  equals out first
  holds err "Building pmpp"
  rm "$machine"/{cmake,bash}
  expect 0 pmpp
  equals out first
  equals err ""
}

test_launcher_passes_arguments_input_and_status() {
  echo 'printf "[%s]" "$@"; cat; exit 2' >"$checkout/cli/b.sh"
  expect 2 pmpp "a b" "" '*' <<<typed
  equals out $'first\n[a b][][*]typed'
}

test_launcher_works_through_links_and_from_other_folders() {
  echo 'pwd' >"$checkout/cli/b.sh"
  ln -s "../my course/pmpp" "$machine/linked"
  ln -s "$checkout" "$scratch/-alias"
  cd "$scratch/home"
  expect 0 on_machine linked
  equals out $'first\n'"$scratch/home"
  cd "$scratch"
  expect 0 on_machine sh ./-alias/pmpp
  cd "$checkout"
  expect 0 on_machine sh pmpp
  equals calls compile
}

test_launcher_sees_edited_added_and_deleted_sources() {
  expect 0 pmpp
  echo 'echo edited' >>"$checkout/cli/a.sh"
  expect 0 pmpp
  equals out $'first\nedited'
  echo 'echo added' >"$checkout/cli/b.sh"
  expect 0 pmpp
  equals out $'first\nedited\nadded'
  rm "$checkout/cli/b.sh"
  expect 0 pmpp
  equals out $'first\nedited'
}

test_launcher_sees_a_source_restored_with_an_old_date() {
  printf '#!/bin/sh\necho restored\n' >"$scratch/backup"
  touch -d yesterday "$scratch/backup"
  expect 0 pmpp
  cp -p "$scratch/backup" "$checkout/cli/a.sh"
  expect 0 pmpp
  equals out restored
}

test_launcher_sees_an_edit_made_during_the_build() {
  echo 'sleep 0.1; echo "echo late" >>"$1"; sleep 0.1; rm "$scratch/during-build"' \
    >"$scratch/during-build"
  expect 0 pmpp
  equals out first
  expect 0 pmpp
  equals out $'first\nlate'
}

test_launcher_never_runs_the_old_binary_after_a_failed_build() {
  expect 0 pmpp
  echo 'echo second' >>"$checkout/cli/a.sh"
  echo 'echo "error: expected a semicolon"; exit 1' >"$scratch/during-build"
  for _ in 1 2; do
    expect 3 pmpp
    equals out ""
    holds err "expected a semicolon"
  done
}

test_launcher_recovers_from_a_killed_first_build() {
  echo 'touch "$scratch/started"; sleep 0.5' >"$scratch/during-build"
  set -m
  pmpp &>/dev/null &
  until [[ -e $scratch/started ]]; do sleep 0.05; done
  kill -KILL -- "-$!"
  rm "$scratch/during-build"
  expect 0 pmpp
  equals out first
}

test_two_launchers_at_once_share_one_build() {
  echo 'sleep 1' >"$scratch/during-build"
  pmpp >"$scratch/other" 2>/dev/null &
  expect 0 pmpp
  wait $!
  equals out first
  equals other first
  equals calls compile
}

test_launcher_follows_a_moved_checkout() {
  expect 0 pmpp
  mv "$checkout" "$scratch/moved"
  checkout=$scratch/moved
  expect 0 pmpp
  holds moved/build/CMakeCache.txt "CMAKE_HOME_DIRECTORY:INTERNAL=$checkout"
}

test_runner_counts_skipped_and_missing_tests_apart_from_passed() {
  cat >"$checkout/tests/list.cmake" <<'END'
add_test(good true)
add_test(gpu sh -c "exit 77")
set_tests_properties(gpu PROPERTIES SKIP_RETURN_CODE 77)
add_test(bad sh -c "echo '<testcase x status=\"run\"'; exit 1")
add_test(unbuilt no-such-program)
END
  expect 8 on_machine "$checkout/tests/run"
  holds out "1 passed, 2 failed, 1 skipped"
  holds "my course/build/CMakeCache.txt" "PMPP_WERROR:UNINITIALIZED=ON"
  expect 0 on_machine "$checkout/tests/run" -R 'good|gpu'
  holds out "1 passed, 0 failed, 1 skipped"
  expect 8 on_machine "$checkout/tests/run" -R nothing
}

"$1"
