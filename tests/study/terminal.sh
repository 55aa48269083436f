# shellcheck shell=bash
# A real terminal with a shell in it: tmux, with a server of its own.
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/common.sh"

terminal() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }

# open_terminal [SHELL COMMAND]
open_terminal() {
  need tmux
  trap 'terminal kill-server || true; rm -rf "$scratch"' EXIT
  terminal new-session -d -x 100 -y 60 "exec env PS1='ready> ' HISTFILE= ${1:-bash --norc --noprofile}"
}

press() { terminal send-keys "$@"; }
type_line() { press -l "$1" && press Enter; }

# Leaves the screen in $scratch/out, for `holds` and `lacks`.
is_showing() { terminal capture-pane -p -J >"$scratch/out" && grep -qF -- "$1" "$scratch/out"; }
shows() { eventually is_showing "$1"; }
