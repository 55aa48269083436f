# shellcheck shell=bash
# Completion of pmpp's commands, options and exercises in bash.
_pmpp() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" \
    2>/dev/null | cut -f 1)
}
complete -o default -F _pmpp pmpp
