# shellcheck shell=bash
# shellcheck source=tests/grade/common.sh
source "${BASH_SOURCE%/*}/common.sh"

# Three students who need no check: with 7.5 points, with none, and without a score.
grade_three() {
  echo notes | put "d/$1"
  echo notes | put "d/$2"
  answer 'i < n' | put "d/$3"
  assign '"title": "Lab 1"'
  expect 3 pmpp grade d --out results --assignment lab.json
  decide "$4,$add,7.5,,,,on paper"
}
fill() { expect 3 pmpp grade --out results --roster roster.csv "$@"; }
upload_is() { equals results/upload.csv "$(printf '%s\n' "$@")"; }

test_a_canvas_export_is_filled_in() {
  grade_three student0001_1001_5001_a.txt student0002_1002_5002_a.txt student0003_1003_5003_a.cu 1001
  printf '%s\n' 'Student,ID,SIS Login ID,Section,Lab 0 (3000),Lab 1 (3001),Current Score' \
    ',,,,Manual Posting,,' '    Points Possible,,,,5.00,10.00,(read only)' '"0001, Student",1001,s1,A,5,,50' \
    '=1+1,1002,s2,A,5,3,50' '"0003, Student",1003,s3,A,,2,' '"0004, Student",1004,s4,A,,,' >roster.csv
  fill
  upload_is 'Student,ID,SIS Login ID,Section,Lab 1 (3001)' '    Points Possible,,,,10.00' \
    '"0001, Student",1001,s1,A,7.5' "'=1+1,1002,s2,A,0"
  holds out "with no submission (1): 0004, Student"

  printf '%s\r\n' $'\xEF\xBB\xBFGrades' '' 'student;id;section;Other (3002)' 'Points Possible;;;5,00' \
    '0001, Student;1001;A;' '0002, Student;1002;A;EX' >roster.csv
  expect 2 pmpp grade --out results --roster roster.csv
  holds err "--column: Other (3002)"
  fill --column other
  upload_is $'\xEF\xBB\xBFstudent;id;section;Other (3002)' 'Points Possible;;;5,00' '0001, Student;1001;A;3,75'
  holds out "Not on the roster (1): student0003_1003"

  printf '%s\n' 'Student,ID,Section,Lab 1 (3001)' 'A,1001.0,A,' >roster.csv
  expect 2 pmpp grade --out results --roster roster.csv
  holds err "how many points"
  echo 'Points Possible,,,10' >>roster.csv
  fill
  holds results/upload.csv A,1001.0,A,7.5
  sed -i s/1001.0/2001/ roster.csv
  expect 2 pmpp grade --out results --roster roster.csv
  holds err "Nobody on the roster"

  printf '\xFF\xFEI\0D\0' >roster.csv
  expect 2 pmpp grade --out results --roster roster.csv
  holds err "CSV UTF-8"
}

test_a_moodle_worksheet_is_filled_in() {
  grade_three "Student 000"{1_7001,2_7002}_assignsubmission_file/a.txt "Student 0003_7003_assignsubmission_file/a.cu" 7001
  printf '%s\n' 'Identifier,"Full name",Grade,"Maximum Grade","Last modified (grade)","Feedback comments"' \
    $'"Participant 7001","Student 0001",,100.00,-,"Two\nlines"' '"Participant 7003","Student 0003",,100.00,-,' >roster.csv
  fill
  upload_is 'Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments' \
    $'Participant 7001,Student 0001,75,100.00,-,"Two\nlines"'

  printf '%s\n' 'Kennung;Vollständiger Name;Bewertung;Bestwertung' 'Teilnehmer/in7001;Student 0001;;10,00' >roster.csv
  fill --column Bewertung
  upload_is 'Kennung;Vollständiger Name;Bewertung;Bestwertung' 'Teilnehmer/in7001;Student 0001;7,5;10,00'
}

test_a_plain_class_list_gets_a_total() {
  grade_three s1/a.txt s2/a.txt s3/a.cu s1
  printf 'Seat\tUsername\n4\t S1 \n\n5\ts3\n' >roster.csv
  fill
  upload_is $'Seat\tUsername\ttotal' $'4\t S1 \t7.5'
  printf '%s\n' "Username,Lab 1,Lab 2" s1,,3 s2,,3 >roster.csv
  fill --column "Lab 1"
  upload_is "Username,Lab 1,Lab 2" s1,7.5,3 s2,0,3
}

test_a_moodle_team_is_not_the_participant_with_its_number() {
  grade_three "Team "{A_5,B_6}_assignsubmission_file/a.txt "Team C_7_assignsubmission_file/a.cu" 5
  printf '%s\n' "Identifier,Full name,Group,Grade,Maximum Grade" "Participant "{"5,S1,Team B","8,S2,Team A","9,S3,Team A"},,10 >roster.csv
  fill
  upload_is "Identifier,Full name,Group,Grade,Maximum Grade" "Participant "{"5,S1,Team B,0","8,S2,Team A,7.5","9,S3,Team A,7.5"},10
}

test_what_students_write_stays_text() {
  need python3
  local name=$'=SUM(1)<b>&"\e[2J\xFF'
  printf '#error <script>]]>\033[2J\001\xFF\xEF\xBF\xBF\n' | put "class/$name/$add.cu"
  answer 'i < n' | put "class/<i>/<u>.cu"
  expect 3 pmpp grade class --out results --device sim
  lacks out $'\e'
  holds results/grades.csv "\"'=SUM(1)<b>&\"\"%1B[2J%FF\",0,0"
  holds results/summary.html "&lt;u&gt;.cu"
  lacks results/summary.html "<b>"
  lacks results/summary.html "<i>"
  python3 -c 'import sys, xml.dom.minidom as dom; print(dom.parse(sys.argv[1]).toxml())' results/junit.xml >parsed
  holds parsed "#error &lt;script&gt;"
  jq . results/gradescope/=*/results.json >out
  gives '"\(.score) \(.test_output_format) \(.tests[0].status)"' "0 text failed"
  cmp results/similarity/$add/submissions/=*.cpp "class/$name/$add.cu"
  cmp results/similarity/$add/submissions/_course-solution.cpp "$repository/solutions/ch02/$add.cu"
}

"$1"
