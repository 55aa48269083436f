# shellcheck shell=bash
# A generated class, with distinct files. PMPP_CLASS_SIZE=300 makes it a real one.
# shellcheck source=tests/grade/common.sh
source "${BASH_SOURCE%/*}/common.sh"
# shellcheck source=tests/grade/slurm.sh
source "$here/slurm.sh"

size=${PMPP_CLASS_SIZE:-10}

# Writes submissions.zip as Canvas would, and the rows that grades.csv must have to `expected`.
make_class() {
  need zip
  mkdir d
  local i who name score status
  for ((i = 0; i < size; ++i)); do
    who=$(printf 'student%04d_%d' "$i" $((1000 + i))) name=$add score=0 status=fail
    case $((i < 10 ? i : i % 30)) in
      1) answer 'i <= n' ;;
      2) answer 'i < n' '*(volatile int*)8 = 0;' ;;
      3) answer 'i < n' 'for (volatile int spin = 1; spin;) {}' ;;
      4) answer && name=homework score='' status=unmatched ;;
      5) answer 'i < m' && status=compile-error ;;
      6) answer 'i < n && i < 50000' && score=4 ;;
      7) answer 'i < n' 'exit(0);' ;;
      *) answer && score=10 status=pass ;;
    esac >file
    echo "__device__ int distinct_$i;" | cat file - >"d/${who}_$((5000 + i))_$name.cu"
    echo "$who,$status,$score"
  done >expected
  (cd d && zip -qr ../submissions.zip .)
  assign '"time_limit": 2, "seed": "private"' '"credit": {"small": 4, "medium": 6}'
  grade=(pmpp grade submissions.zip --out results --assignment lab.json --json)
}

check_scores() {
  tail -n +2 results/details.csv | cut -d, -f1,3,8 | diff expected - || fail "the scores differ"
}
records() { find results/records -name '*.json' 2>/dev/null | wc -l; }
has_records() { (($(records) >= $1)); }

test_a_class_gets_its_scores() {
  make_class
  expect 3 "${grade[@]}"
  check_scores
  holds results/summary.html "out-of-bounds"
}

test_a_class_gets_its_scores_on_a_gpu() {
  has_gpu || skip "this needs a GPU"
  device=gpu make_class
  expect 3 "${grade[@]}"
  check_scores
  holds results/records/student0000_1000/$add.json '"sandbox": "landlock"'
}

test_a_students_files_share_a_worker_but_no_fault_on_a_gpu() {
  has_gpu || skip "this needs a GPU"
  local sum=ch10-reduction who
  for who in plain spoiling leaking wrong; do put "class/$who/$sum.cu" <"$repository/solutions/ch10/$sum.cu"; done
  answer >class/plain/$add.cu
  answer 'i < n' 'setenv("SPOILT", "1", 1);' >class/spoiling/$add.cu
  sed -i 's/^extern "C" void solve.*/& if (getenv("SPOILT")) return;/' class/spoiling/$sum.cu
  answer 'i < n' 'static void* kept; if (!kept) cudaMalloc(&kept, 1 << 30);' >class/leaking/$add.cu
  answer 'i < n && i < (1 << 24)' >class/wrong/$add.cu
  echo "{\"device\": \"gpu\", \"exercises\": [{\"id\": \"$add\", \"points\": 1}, {\"id\": \"$sum\", \"points\": 2}]}" >lab.json
  expect 0 pmpp grade class --out results --assignment lab.json
  grades_are leaking,1,2,3 plain,1,2,3 spoiling,1,2,3 wrong,0,2,2

  rm -r class/{spoiling,leaking,wrong} results
  CUDA_VISIBLE_DEVICES=0 PMPP_TIMELINE=1 expect 0 pmpp grade class --out results --assignment lab.json
  # One worker proves the GPU, and one has the student's files.
  (($(grep -c 'start a GPU worker' err) == 2)) || fail "a file got a worker of its own"
}

test_grading_resumes_after_a_kill() {
  make_class
  mkdir tmp
  TMPDIR=$scratch/tmp "${grade[@]}" --jobs 1 >/dev/null &
  eventually has_records $((size < 60 ? size / 3 : 20))
  expect 3 "${grade[@]}"
  holds err "Another pmpp"
  kill -9 $!
  wait $! || true
  local before
  before=$(records)
  expect 3 "${grade[@]}"
  gives .checked $(($(grep -vc unmatched expected) - before))
  check_scores
}

task_is_running() { [[ $(squeue --noheader --array --states=RUNNING --format=%K) == *$1* ]]; }

test_slurm_survives_requeued_and_lost_tasks() {
  make_class
  start_slurm
  expect 3 "${grade[@]}" --slurm
  holds out "sbatch did not take the job"

  # The tasks are held, so that there is time to interfere with them.
  grade+=(--slurm --throttle 2 --per-task $(((size + 2) / 3)) --sbatch=--partition=grading)
  "${grade[@]}" --sbatch=--hold >/dev/null &
  eventually test -s results/slurm/job
  kill -9 $!
  wait $! || true
  local job
  job=$(<results/slurm/job)
  [[ $(scontrol show job "$job") == *ArrayTaskThrottle=2* ]] || fail "the throttle was not passed on"
  scancel "${job}_2"
  scontrol release "$job"
  eventually task_is_running 0
  scontrol requeue "${job}_0"
  expect 3 "${grade[@]}"
  check_scores
  (($(find results/slurm -name '*.log' | wc -l) == 3)) || fail "not one log for each task that ran"
}

"$1"
