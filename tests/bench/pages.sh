#!/usr/bin/env bash
# Usage: pages.sh TEST. The scripts that write tables of times, fed with saved reports.
set -euo pipefail
bench=$(dirname "$(realpath "$0")")
pmpp=$PMPP_BUILD/bin/pmpp
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir saved
printf '%s\n' before '<!-- tables start -->' stale '<!-- tables end -->' after >page.md

# save ID FILTER: a simulator's report, passed off as a GPU's after FILTER has changed its times.
save() {
  "$pmpp" check "$1" --solution --device sim --model h100 --json |
    jq ".results[0].speedup |= (.estimated = false | $2)" >"saved/$1.json"
}

has() { grep -qF -- "$1" "$2" || { echo "no '$1' in:" && cat "$2" && exit 1; }; }

test_the_course_times_keep_the_text_and_withhold_what_a_busy_host_spoils() {
  save ch01-hello '.seconds += {gpu: 0.002, gpu_low: 0.001, gpu_high: 0.002}
    | .peer = {name: "all CPU cores", seconds: 0.008, ratio: 0.25}'
  : >saved/cut-off.json
  "$bench/course-times" saved --page page.md
  has '| 2.00 (spread 50%) |' page.md
  has '| all CPU cores | needs an idle host |' page.md
  has '| ch01-amdahl | not measured |' page.md
  [[ $(grep -xE 'before|stale|after' page.md | xargs) == 'before after' ]]
  "$bench/course-times" saved --idle-host --page page.md
  has '| all CPU cores | 8.00 | 0.25 |' page.md
}

test_a_broken_report_is_named_and_the_page_is_kept() {
  echo '{"results": [' >saved/broken.json
  if "$bench/course-times" saved --page page.md 2>errors; then exit 1; fi
  has 'saved/broken.json is not a report' errors
  has stale page.md
}

test_estimates_fail_when_they_are_far_from_the_measurements() {
  local command=("$bench/estimates" saved --pmpp "$pmpp" --only ch01-hello)
  save ch01-hello .
  "${command[@]}" >output
  has '1 of 1 solutions' output
  save ch01-hello '.seconds.gpu *= 4 | .gb_per_second /= 4'
  if "${command[@]}" >output; then exit 1; fi
  has '**0.25**' output
}

"$1"
