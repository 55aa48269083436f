# shellcheck shell=bash
# Shells, the manual, editors and the notebook.
# shellcheck source=tests/study/terminal.sh
source "${BASH_SOURCE%/*}/terminal.sh"

# completes_in SHELL SET-UP
completes_in() {
  local example
  need "${1%% *}"
  enter_workspace
  export HOME=$scratch XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch XDG_CACHE_HOME=$scratch
  open_terminal "$1"
  type_line "$2; touch $scratch/loaded"
  eventually test -e "$scratch/loaded"
  for example in "sol|ution" "check ch03|-grayscale" "check --dev|ice" "check --device s|im" \
    "course v|erify" "run REA|DME.md"; do
    press C-u && press -l "pmpp ${example%|*}" && press Tab
    shows "pmpp ${example/|/}"
  done
}

test_bash_completes() { completes_in "bash --norc --noprofile" "source <(pmpp completion bash)"; }
test_zsh_completes() {
  completes_in "zsh -f" "bindkey -e; autoload -U compinit; compinit -u; source <(pmpp completion zsh)"
}
test_fish_completes() { completes_in "fish --no-config" "pmpp completion fish | source"; }

test_every_command_has_examples_and_is_in_the_manual() {
  local command commands
  need groff
  expect 0 groff -man -Tascii -P-cbou -ww "$PMPP_BUILD/share/man/man1/pmpp.1"
  equals err ""
  mv "$scratch/out" "$scratch/manual"
  holds manual "--gpu N"
  mapfile -t commands < <(pmpp complete -- "" | cut -f 1 | grep -vx course)
  ((${#commands[@]} > 10)) || fail "only ${#commands[@]} commands"
  for command in "${commands[@]}"; do
    holds manual "pmpp $command"
    expect 0 pmpp "$command" --help
    holds out "Examples:"
  done
}

test_clangd_understands_a_workspace() {
  need clangd
  enter_workspace
  cp "$here/for_clangd.cu" "$add"
  expect 0 clangd --check="$add" --check-lines=1
  sed -i 's/threadIdx/threadIndex/' "$add"
  expect 3 clangd --check="$add" --check-lines=1
  holds err threadIndex
}

test_the_notebook_runs_from_top_to_bottom() {
  local id
  need git jq
  /usr/bin/python3 -c 'import ipykernel, nbclient' 2>/dev/null || skip "this needs nbclient and ipykernel"
  # A repository whose launcher has nothing left to set up, and a student who has done one exercise.
  mkdir "$scratch/origin" "$scratch/hosted" && cd "$scratch/origin" || exit
  printf '#!/bin/sh\nexec "%s/bin/pmpp" "$@"\n' "$PMPP_BUILD" >pmpp && chmod +x pmpp
  git init -q && git add . && git -c user.name=Author -c user.email=author@example.com commit -qm pmpp
  cd ../hosted || exit
  id=$(pmpp list --json | jq -r '.exercises[0].id')
  install -D -t "cuda-course/exercises/${id%%-*}" "$repository/solutions/${id%%-*}/$id.cu"
  sed 's|repository = \\"\\"|repository = \\"../origin\\"|' "$repository/notebooks/pmpp.ipynb" >pmpp.ipynb

  PATH=${PATH#*:} IPYTHONDIR=$scratch/ipython expect 0 /usr/bin/python3 -c '
import nbclient, nbformat
print(nbformat.writes(nbclient.execute(nbformat.read("pmpp.ipynb", 4), timeout=280)))'
  jq -r '.cells[].outputs[]? | .text // .data["text/html"] | join("")' "$scratch/out" >"$scratch/shown"
  holds shown "Ready to check exercises."
  holds shown "PASS  $id"
  holds shown "Hint 1 of 3"
  holds shown "] 1 of "
  holds shown 'srcdoc="&lt;!DOCTYPE html'
}

"$1"
