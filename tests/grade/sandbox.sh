# shellcheck shell=bash
# shellcheck source=tests/grade/common.sh
source "${BASH_SOURCE%/*}/common.sh"

solution=$repository/solutions/ch02/$add.cu

# Gives the probe a server, a process and files of this test's own to try its luck on.
set_up_probe() {
  need python3
  python3 -c '
import socket, time
tcp, local = socket.create_server(("127.0.0.1", 0)), socket.socket(socket.AF_UNIX)
local.bind("socket")
local.listen()
print(tcp.getsockname()[1], flush=True)
time.sleep(300)' >port &
  trap 'kill $!; rm -rf "$scratch"' EXIT
  eventually test -s port
  echo "static int the_secret_is_42;" | tee secret.h kept | put class/other/mine.h
  {
    printf '#define %s\n' "FOLDER \"$scratch\"" "PORT $(<port)" "VICTIM $!" "SOLUTION \"$solution\""
    cat "$here/probe.cu"
  } | put class/probe/$add.cu
  export INSTRUCTOR_TOKEN=1
  exec 200<secret.h
}

hand_in_readers() {
  { echo "#include \"$scratch/secret.h\"" && answer; } | put class/include/$add.cu
  { echo "asm(\".data; .incbin \\\"$scratch/secret.h\\\"; .text\");" && answer; } | put class/incbin/$add.cu
  echo '#include "../other/mine.h"' | cat - <(answer) | put class/neighbour/$add.cu
}

# grade_in SANDBOX: exits as skipped if this machine has none of that kind.
grade_in() {
  assign '"time_limit": 30'
  pmpp grade class --out results --assignment lab.json --sandbox "$1" >out 2>err && return
  if grep -q "does not work on this machine" err; then skip "this needs $1"; fi
  fail "grading in $1 failed"
}

check_guards() {
  set_up_probe
  hand_in_readers
  printf '#line 1 "headers0/../other/mine.h"\n#error\n' | put class/line/$add.cu
  grade_in "$1"
  grades_are {incbin,include,line,neighbour,other},0,0 probe,10,10
  cat results/feedback/* results/records/*/* >told
  lacks told the_secret
  expect 0 pmpp grade --out results --replay probe --sandbox "$1"
  holds out "allowed: scratch."
  cmp secret.h kept
  [[ ! -e written ]] || fail "a file was written outside the sandbox"
}

check_limits() {
  local wait='for (;;) usleep(1000);'
  limited() { { printf '#include <%s>\n' cstring string sys/mman.h thread unistd.h && answer 'i < n' "$2"; } | put "class/$1/$add.cu"; }
  limited threads "for (int i = 0; i < 1200; ++i) std::thread([] { pause(); }).detach(); $wait"
  limited files "for (int i = 0; i < 1200; ++i) fclose(fopen(std::to_string(i).c_str(), \"w\")); $wait"
  limited size 'FILE* f = fopen("big", "w"); fseek(f, 300 << 20, SEEK_SET); fputc(1, f); fclose(f);'
  limited memory 'for (int i = 0; i < 24; ++i) { char* volatile p = (char*)malloc(1 << 27); memset(p, 1, 1 << 27); }'"$wait"
  limited segfault '*(volatile int*)8 = 0;'
  grade_in "$1"
  jq -r '.findings[0].cause' results/records/*/*.json | xargs >causes
  equals causes "sandbox-limit host-memory host-crash host-signal sandbox-limit"
}

# A task of a Slurm array checks copies of its students' files.
check_task() {
  echo "static int the_secret_is_42;" | put class/other/lab/mine.h
  { echo '#include "mine.h"' && answer; } >class/other/lab/$add.cu
  { echo '#include "../other/lab/mine.h"' && answer; } | put class/neighbour/$add.cu
  answer 'i <= n' | put class/wrong/$add.cu
  grade_in "$1"
  grades_are neighbour,0,0 other,10,10 wrong,0,0
  mv results/records local
  echo neighbour/other/wrong | put results/slurm/tasks
  mkdir tmp
  TMPDIR=$scratch/tmp expect 0 pmpp grade --out results --task 0 --sandbox "$1"
  diff -r local results/records || fail "a task's records differ"
  rmdir tmp || fail "the copies were left behind"
}

test_landlock_guards() { check_guards landlock; }
test_landlock_limits() { check_limits landlock; }
test_bubblewrap_guards() { check_guards bubblewrap; }
test_bubblewrap_limits() { check_limits bubblewrap; }
test_landlock_in_a_task() { check_task landlock; }
test_bubblewrap_in_a_task() { check_task bubblewrap; }

test_landlock_guards_on_a_gpu() {
  has_gpu || skip "this needs a GPU"
  device=gpu check_guards landlock
}

test_bubblewrap_guards_on_a_gpu() {
  has_gpu || skip "this needs a GPU"
  device=gpu check_guards bubblewrap
}

test_without_a_sandbox_the_probes_get_through() {
  set_up_probe
  hand_in_readers
  assign
  expect 0 pmpp grade class --out results --assignment lab.json --disposable
  grades_are {incbin,include,neighbour},10,10 other,0,0 probe,10,10
  expect 0 pmpp grade --out results --replay probe --disposable
  # Whether one process may trace another is up to the system.
  holds out "allowed: scratch read others solution write truncate chmod tcp udp unix signal fork variable descriptor"
}

test_a_kernel_without_landlock_needs_bubblewrap_or_consent() {
  need g++
  g++ "$here/without_landlock.cpp" -o without-landlock
  answer | put class/s1/$add.cu
  printf '#!/bin/sh\nexit 1\n' | put broken/bwrap
  chmod +x broken/bwrap
  PATH=$scratch/broken:$PATH expect 3 ./without-landlock pmpp grade class --out results --device sim
  holds err "--disposable"
  bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null || return 0
  expect 0 ./without-landlock pmpp grade class --out results --device sim
  holds results/records/s1/$add.json '"sandbox": "bubblewrap"'
  grades_are s1,10,10
}

"$1"
