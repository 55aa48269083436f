# shellcheck shell=bash
# shellcheck source=tests/grade/common.sh
source "${BASH_SOURCE%/*}/common.sh"

# survey DOWNLOAD LAYOUT FOUND: a dry run, which must see that layout and that many files to check.
survey() {
  assign
  expect 0 pmpp grade "$1" --assignment lab.json --dry-run --json
  gives '"\(.layout), \(.checked)"' "$2, $3"
}
open_are() { gives '.open[] | "\(.student) \(.status)"' "$(printf '%s\n' "$@")"; }
zipped() { need zip && (cd "$1" && zip -qry "$scratch/$2" .); }

test_a_dry_run_lists_what_cannot_be_checked_and_writes_nothing() {
  answer | put "class/s1/deep/er/CH02_Vector_Add (1).CU"
  echo junk | tee class/s1/deep/er/._$add.cu | put class/s1/__MACOSX/$add.cu
  answer | put class/s2/$add.cu
  answer 'i <= n' | put class/s2/$add-1.cu
  answer | put class/s3/homework.cu
  put class/s4/$add.cu <"$repository/exercises/ch02/$add.cu"
  echo notes | put class/s5/notes.txt
  answer | tee class/stray.cu | put class/s6/$add.cu
  answer | put class/s6/copy/$add.cu
  # A whole checkout, of which the solutions are not the student's.
  put class/s7/solutions/ch02/$add.cu <"$repository/solutions/ch02/$add.cu"
  put class/s7/exercises/ch02/$add.cu <"$repository/exercises/ch02/$add.cu"
  survey class "a folder for each student" 2
  open_are "s2 duplicate" "s3 unmatched" "s4 untouched" "s5 missing" "s7 untouched"
  holds out stray.cu

  mv out from-folder
  mkdir wrapper && mv class wrapper/ && zipped wrapper class.zip
  survey class.zip "a folder for each student" 2
  sed s,class/stray,stray, out | cmp - from-folder
  expect 0 pmpp grade class.zip --out results --dry-run
  [[ ! -e results ]] || fail "a dry run made the results folder"
}

test_canvas() {
  answer | put d/student0001_LATE_1001_5001_$add-1.cu
  answer | put d/team_12_1002_5002_$add-0b9e2c1a-1234-4abc-8def-0123456789ab.cu
  answer | put inner/lab/$add.cu
  tar -czf d/student0003_1003_5003_lab.tar-1.gz -C inner lab
  echo "<p>" >d/student0004_1004_text.html
  answer | put d/anon_aB3x_5005_$add.cu
  answer | put d/étudiant0006_1006_5006_02_sum.cu
  zipped d submissions.zip
  survey submissions.zip Canvas 4
  open_are "student0004_1004 missing" "étudiant0006_1006 unmatched"
}

test_a_header_that_canvas_renamed_is_still_found() {
  { echo '#include "mine.cuh"' && answer 'i < LENGTH'; } | put d/student0001_1001_5001_$add-1.cu
  echo '#define LENGTH n' >d/student0001_1001_5002_mine-1.cuh
  expect 0 pmpp grade d --out results --device sim
  grades_are student0001_1001,10,10
}

test_moodle() {
  answer | put "d/Student 0001_7001_assignsubmission_file/$add.cu"
  answer | put "d/Student 0002_7002_assignsubmission_file_/$add.cu"
  answer | put "d/Student 0003_7003_assignsubmission_file_$add.cu"
  echo "<p>" | put "d/Student 0004_7004_assignsubmission_onlinetext/onlinetext.html"
  survey d Moodle 3
  open_are "Student 0004_7004 missing"
}

test_blackboard() {
  answer 'i <= n' | put d/Lab_1_s_0001_attempt_2030-01-30-10-00-00_$add.cu
  answer | put d/Lab_1_s_0001_attempt_2030-01-31-23-59-00_$add.cu
  echo receipt | tee d/Lab_1_s_0001_attempt_2030-01-31-23-59-00.txt >d/Lab_1_t2_attempt_2030-01-31-23-00-00.txt
  survey d Blackboard 1
  open_are "t2 missing"
}

test_brightspace_takes_the_latest_attempt() {
  answer | put "d/11-5 - Student 0001 - Jan 31, 2030 1005 PM/$add.cu"
  answer 'i <= n' | put "d/11-5 - Student 0001 - Jan 31, 2030 905 PM/$add.cu"
  answer | put "d/12-5 - Student 0002 - Feb 1, 2030 1215 AM - $add.cu"
  echo "<p>" >d/index.html
  assign '"late": {"due": "31 January 2030", "percent_per_day": 25}'
  expect 0 pmpp grade d --out results --assignment lab.json
  grades_are "Student 0001_11,10,10" "Student 0002_12,7.5,7.5"
}

test_gradescope_gives_each_member_of_a_group_its_score() {
  local export=d/assignment_1_export
  answer | put $export/submission_9001/$add.cu
  echo notes | put $export/submission_9002/notes.txt
  put $export/submission_metadata.yml <<'EOF'
submission_9001:
  :submitters:
  - :name: Student 0001
    :sid: '0001'
    :email: student0001@example.edu
  - :name: Student 0002
    :sid: '0002'
  :created_at: 2030-02-01 05:30:00.000000000 Z
  :results:
    output: |
      submission_9002:
submission_9002:
  :submitters:
  - :name: ../Student 0003
EOF
  zipped d export.zip
  assign '"late": {"due": "2030-01-31 23:59 -05:00", "percent_per_day": 10,
    "extensions": [{"student": "0002", "due": "Feb 1, 2030 12:45 AM"}]}'
  expect 0 pmpp grade export.zip --out results --assignment lab.json
  grades_are "%2E.%2FStudent 0003,0,0" 0002,10,10 student0001@example.edu,9,9
}

test_a_bad_archive_is_refused_for_its_student_alone() {
  need zip
  mkdir -p class/{damaged,escapes,huge,links,many,nested} work/many
  answer | tee work/$add.cu | put class/fine/$add.cu
  (
    cd work || exit
    zip -q ../class/fine/same.zip $add.cu
    head -c 60 ../class/fine/same.zip >../class/damaged/lab.zip
    tar -cPf ../class/escapes/lab.tar --transform 's|^|../../../|' $add.cu
    ln -s "$scratch/lab.json" link.cu && zip -qy ../class/links/lab.zip link.cu
    head -c 70M /dev/zero >huge.h && zip -q ../class/huge/lab.zip huge.h
    (cd many && seq 50001 | xargs touch) && tar -czf ../class/many/lab.tgz many
    zip -q 1.zip $add.cu && zip -q 2.zip 1.zip && zip -q 3.zip 2.zip && zip -q ../class/nested/4.zip 3.zip
  )
  survey class "a folder for each student" 1
  open_are {damaged,escapes,huge,links,many,nested}" refused"
  for reason in "cannot be unpacked" "outside its folder" "more than 64" "is a link" "50,000 files" nested; do
    holds out "$reason"
  done
}

test_a_badly_encoded_name_costs_nobody_their_work() {
  need python3
  answer | tee >(put class/s1/$add.cu) >(put class/s2/café/$add.cu) | put class/zoé/$add.cu
  echo notes >class/s1/café.txt
  # Python marks such names as UTF-8, and then they stop being that.
  (cd class && LC_ALL=C.UTF-8 python3 -m zipfile -c ../class.zip s1 s2 zoé)
  LC_ALL=C sed -i 's/\(caf\|zo\)\xc3\xa9/\1\xe9\xe9/g' class.zip
  expect 0 pmpp grade class.zip --out results --device sim
  grades_are s1,10,10 s2,10,10 zo%E9%E9,10,10
}

test_a_header_is_never_taken_for_a_misnamed_answer() {
  local ending
  for ending in cuh inl; do
    answer | put class/$ending/kernel.$ending
    echo "#include \"kernel.$ending\"" >class/$ending/$add.cu
  done
  echo '{"device": "sim", "exercises": [{"id": "ch02-vector-add"}, {"id": "ch03-blur"}]}' >lab.json
  expect 0 pmpp grade class --assignment lab.json --dry-run --json
  open_are "cuh missing" "inl missing"
}

test_a_class_is_found_inside_wrappers_and_behind_numbers() {
  answer | tee >(put w/all/lab1/s1/$add.cu) | put w/all/lab1/s2/$add.cu
  echo notes >w/README
  survey w "a folder for each student" 2
  mkdir t && tar -czf t/ECE_408_101_s1.tgz -C w/all/lab1 s1 && cp t/ECE_408_101_s{1,2}.tgz
  survey t "a folder for each student" 2
  answer | put c/student0001_123456_98765432_20231234_$add.cu
  echo report >c/student0001_123456_98765433_report.pdf
  survey c Canvas 0
  open_are "student0001_123456 unmatched"
}

test_work_under_another_name_is_never_a_zero() {
  local name
  for name in cpp/$add.cpp gz/$add.cu.gz ipynb/$add.ipynb other/ch03-blur.cu own/solutions/$add.cu resent/$add.cu-1.txt; do
    answer | put "class/$name"
  done
  put class/own/exercises/$add.cu <"$repository/exercises/ch02/$add.cu"
  survey class "a folder for each student" 2
  open_are "cpp unmatched" "gz refused" "ipynb unmatched" "other unmatched"
}

test_later_attempts_and_downloads_find_their_student() {
  local first=d/Lab1_s1_attempt_2030-01-30-10-00-00 second=d/Lab1_s1_attempt_2030-01-31-10-00-00
  { echo '#include "length.cu"  // i < n' && answer 'i < LENGTH'; } | put ${first}_$add.cu
  echo '#include "n.h"' >${first}_length.cu
  echo '#define LENGTH (n - 1)' >${first}_n.h
  echo notes >d/Lab1_t2_attempt_2030-01-30-10-00-00_notes.txt
  expect 0 pmpp grade d --out results --device sim
  grades_are s1,0,0 t2,0,0
  cp ${first}_$add.cu ${second}_$add.cu
  echo '#define LENGTH n' >${second}_n.h
  expect 0 pmpp grade d --out results
  grades_are s1,10,10 t2,0,0
  echo notes | put later/Lab1_j_s1_attempt_2030-02-01-10-00-00_notes.txt
  expect 0 pmpp grade later --out results
  grades_are Lab1_j_s1,0,0 s1,10,10 t2,0,0

  echo notes | tee >(put c1/before_1001_5001_notes.txt) | put c2/after_1001_5002_notes.txt
  assign
  expect 0 pmpp grade c1 --out renamed --assignment lab.json
  expect 0 pmpp grade c2 --out renamed --json
  gives .students 1
}

test_a_download_that_is_no_use_is_explained() {
  expect 2 pmpp grade nothing.zip --dry-run
  holds err "does not exist"
  echo text >text.zip
  expect 2 pmpp grade text.zip --dry-run
  holds err "cannot be unpacked"
  answer | put class/s1/homework.cu
  expect 2 pmpp grade class --dry-run
  holds err "Write an assignment file"
  expect 2 pmpp grade class --out class
  holds err "holds other files"
}

"$1"
