# shellcheck shell=bash
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/common.sh"

# Opens the page with report_probe.js added, and leaves what that saw in $scratch/out.
probe() {
  { cat "$1" && echo "<script>" && cat "$here/report_probe.js" && echo "</script>"; } >"$scratch/probed.html"
  expect 0 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$scratch/browser" \
    --dump-dom "file://$scratch/probed.html"
  sed -n 's/.*<body>\([0-9a-zA-Z+\/=]*\)<\/body>.*/\1/p' "$scratch/out" | base64 -d >"$scratch/seen"
  mv "$scratch/seen" "$scratch/out"
}

test_the_report_draws_itself_in_a_browser() {
  local markup='</script><img src=x onerror="document.title=1"><!-- @DATA@ &amp;'
  need chromium jq
  enter_workspace
  cp "$right" "$add"
  {
    printf '// %s \xd5\x5c\n' "$markup"
    sed 's/3 \* /2 * /' "$course/solutions/ch03/ch03-grayscale.cu"
    echo "__device__ void idle() { int unused; }"
  } >exercises/ch03/ch03-grayscale.cu
  cd exercises || exit
  expect 0 pmpp report --device sim
  probe "$workspace/pmpp-report.html"

  gives '.verdicts | join(" ")' "pass fail"
  gives '.charts | join(" ")' "amdahl breakdown roofline sizes rungs"
  gives .estimated 4
  gives .broken_numbers false
  gives '.size_points >= 3' true
  gives '.break_even | join(" ")' "100 0 "
  gives '.amdahl_at_a_tenth | contains("ceiling 10×")' true
  gives '.amdahl_restored' true
  gives '.pictures | join(" ")' "input expected actual difference"
  gives '.annotated | contains("int unused")' true
  gives '.findings | contains("wrong-output")' true
  gives '.first_lines[1][3:-3]' "$markup"
  gives '"\(.title), \(.fetched)"' "pmpp report, 0"
}

test_the_report_has_measured_sizes_on_a_gpu() {
  has_gpu || skip "this needs a GPU"
  cd "$scratch" || exit
  expect 0 pmpp report ch10-reduction --solution --device gpu
  expect 0 sed -n 's/.*id="data">\(.*\)<.script>/\1/p' pmpp-report.html
  gives '.results[0].smaller_sizes | length >= 4 and all(.estimated == false and .seconds.in > 0)' true
}

test_the_report_replaces_only_a_page() {
  enter_workspace
  expect 2 pmpp report
  holds err "nothing to report"
  expect 2 pmpp report vector-add --out "$add"
  cmp "$add" "$course/$add"
  expect 0 pmpp report vector-add --out "new folder/page.html"
  holds "my cöurse/new folder/page.html" '"verdict":"not-started"'
}

"$1"
