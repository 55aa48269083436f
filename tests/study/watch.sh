# shellcheck shell=bash
# shellcheck source=tests/study/terminal.sh
source "${BASH_SOURCE%/*}/terminal.sh"

# As many editors save.
save_by_rename() { cat >"$1.new" && mv "$1.new" "$1"; }
has_ended() { ! kill -0 "$1" 2>/dev/null; }

test_a_student_goes_from_the_package_to_the_second_exercise() {
  local id file hint next
  need tmux jq
  expect 0 cpack -G TGZ --config "$PMPP_BUILD/CPackConfig.cmake" -B "$scratch/packages"
  mkdir "$scratch/installed"
  tar -xf "$scratch"/packages/*.tar.gz -C "$scratch/installed" --strip-components 1
  export PATH=$scratch/installed/bin:$PATH XDG_CACHE_HOME=$scratch/cache
  for file in man/man1/pmpp.1 bash-completion/completions/pmpp zsh/site-functions/_pmpp \
    fish/vendor_completions.d/pmpp.fish; do
    [[ -s $scratch/installed/share/$file ]] || fail "the package lacks $file"
  done
  cd "$scratch" || exit
  id=$(pmpp list --json | jq -r '.exercises[0].id')
  next=$(pmpp list --json | jq -r '.exercises[1].id')
  hint=$(pmpp hint "$id" | sed -n 2p | cut -c 3-60)
  file=$workspace/exercises/${id%%-*}/$id.cu

  open_terminal
  type_line "pmpp init 'my cöurse' && cd 'my cöurse' && pmpp watch; echo status \$?"
  shows "Edit exercises/${id%%-*}/$id.cu"
  echo "int not_an_answer;" >>"$file"
  shows "FAIL  $id"
  press h
  shows "$hint"
  holds out "Hint 1 of 3"
  holds out "FAIL  $id"
  save_by_rename "$file" <"$repository/solutions/${id%%-*}/$id.cu"
  shows "Next: $next"
  holds out "PASS  $id"
  shows "q quit"
  press q
  shows "status 0"
  cd "$workspace" || exit
  has_record "$id" '"\(.state) \(.hints) \(.checks)"' "passed 1 2"
  gives .current "$next"
}

test_watch_has_keys_and_follows_any_save() {
  enter_workspace
  open_terminal
  type_line "pmpp watch --device sim --no-timing"
  shows "q quit"
  press s && shows "c[i] = *a * *b;"
  press c && shows "On vectors"
  press l && shows "Add with a library"
  press n && shows "Edit exercises/ch02/ch02-library-add.cu"
  cp "$right" exercises/ch02/ch02-library-add.cu
  shows "This need not hold you up"
  holds out UNGRADED
  press n && shows "Edit exercises/ch03"
  press p && shows "Edit exercises/ch02/ch02-library-add.cu"

  # Not the current exercise, and then only a header of it.
  overrun >exercises/ch02/mine.cuh
  echo '#include "mine.cuh"' >"$add"
  shows "mine.cuh:4: error: out-of-bounds"
  cp "$right" exercises/ch02/mine.cuh
  shows "Next: ch03-grayscale"
}

# The check that waits for a save must judge the file as it is then, and end with watch.
check_standby() {
  local standby
  enter_workspace
  cp "$right" "$add"
  echo "#error not this one" >>"$add"
  open_terminal
  type_line "sh -c 'echo \$\$ >$scratch/id; exec pmpp watch --device $1'"
  shows "COMPILE ERROR"
  eventually has_standby
  overrun >"$add"
  shows "error: out-of-bounds"
  eventually has_standby
  sleep 2 # for its worker to start
  cp "$right" "$add"
  shows "ch02-vector-add passed."
  holds out "Amdahl"
  has_record vector-add .state passed
  eventually has_standby
  standby=$(child_of_watch)
  kill -9 "$(<"$scratch/id")"
  eventually has_ended "$standby"
}

child_of_watch() { cut -d ' ' -f 1 "/proc/$(<"$scratch/id")/task/$(<"$scratch/id")/children"; }
has_standby() { is_showing "q quit" && [[ -n $(child_of_watch) ]]; }

test_watch_gets_ready_for_the_next_save() { check_standby sim; }

test_watch_gets_ready_for_the_next_save_on_a_gpu() {
  has_gpu || skip "this needs a GPU"
  check_standby gpu
}

test_a_pass_counts_even_if_watch_ends_before_its_times() {
  expect 0 pmpp init "$scratch/whole" --course "$repository"
  cd "$scratch/whole" || exit
  open_terminal
  # With an empty cache, the CPU's times take a while.
  type_line "XDG_CACHE_HOME=$scratch/cache pmpp watch ch05-tiled-matmul --device sim; echo status \$?"
  shows "q quit"
  cp "$repository/solutions/ch05/ch05-tiled-matmul.cu" exercises/ch05/
  shows "PASS  ch05"
  press q
  shows "status 0"
  has_record ch05-tiled-matmul '"\(.state) \(.checks)"' "passed 1"
}

test_watch_shows_a_planted_bug_below_the_introduction() {
  expect 0 pmpp init "$scratch/whole" --course "$repository"
  open_terminal
  type_line "cd $scratch/whole && pmpp watch ch04-fix-barrier --device sim"
  shows "error: barrier"
  holds out "NOT STARTED"
  holds out "Each save is checked."
}

test_a_newer_save_cancels_the_running_check() {
  local first
  enter_workspace
  slow_nvcc
  open_terminal
  type_line "pmpp watch --device sim"
  shows "q quit"
  overrun >"$add"
  eventually test -s "$scratch/compilers"
  first=$(head -n 1 "$scratch/compilers")
  shows "Checking ch02-vector-add"
  cp "$course/$add" "$add"
  shows "NOT STARTED"
  eventually has_ended "$first"
  has_record vector-add .checks 0
}

test_watch_always_restores_the_terminal() {
  local way compiler
  enter_workspace
  slow_nvcc
  overrun >"$add"
  # dash, unlike bash, leaves the settings as it finds them.
  need dash
  open_terminal "dash -i"
  type_line "stty -g >$scratch/before"
  for way in q C-c C-d C-z TERM HUP ABRT; do
    rm -f "$scratch"/{compilers,after,id}
    type_line "clear; ulimit -c 0; sh -c 'echo \$\$ >$scratch/id; exec pmpp watch --device sim'"
    eventually test -s "$scratch/compilers"
    if [[ $way == [A-Z][A-Z]* ]]; then kill "-$way" "$(<"$scratch/id")"; else press "$way"; fi
    shows "ready>"
    type_line "stty -g >$scratch/after"
    eventually test -s "$scratch/after"
    cmp "$scratch"/{before,after} || fail "$way left the terminal changed"
    if [[ $way == C-z ]]; then
      type_line fg
      eventually is_in_key_mode
      press q
    fi
    eventually has_ended "$(<"$scratch/id")"
    [[ $way != ABRT ]] || rm "$scratch/hold"
    while read -r compiler; do eventually has_ended "$compiler"; done <"$scratch/compilers"
  done
}

is_in_key_mode() { stty -a -F "$(terminal display -p '#{pane_tty}')" | grep -q -- -icanon; }

test_watch_needs_a_terminal_and_a_workspace() {
  cd "$scratch" || exit
  expect 2 pmpp watch
  holds err "pmpp init"
  enter_workspace
  expect 2 pmpp watch </dev/null
  holds err "needs a terminal"
}

test_solution_asks_first_on_a_terminal() {
  enter_workspace
  open_terminal
  type_line "pmpp solution; echo \"status \$?\""
  shows "anyway? [y/N]" && type_line ""
  shows "status 1"
  lacks out "a[i] + b[i]"
  type_line "clear; pmpp solution"
  eventually is_asking_again && type_line y
  shows "+  if (i < n) c[i] = a[i] + b[i];"
}

is_asking_again() { is_showing "anyway? [y/N]" && ! is_showing "status 1"; }

test_a_long_check_shows_that_it_is_busy() {
  enter_workspace
  slow_nvcc
  overrun >"$add"
  open_terminal
  type_line "pmpp check --device sim ch02"
  shows "Checking ch02-vector-add (1 of 2), 1 s"
  rm "$scratch/hold"
  shows "2 exercises:"
  lacks out Checking
}

"$1"
