# shellcheck shell=bash
# A real terminal with a shell in it: tmux, with a server of its own.
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/common.sh"

terminal() { tmux -u -f /dev/null -S "$scratch/tmux" "$@"; }

# pmpp may still be saving its progress when the terminal goes. Zombies write nothing.
has_ended() { ! grep -qsE "\) [^Z] [0-9]+ [0-9]+ $1 " /proc/[0-9]*/stat; }
close_terminal() {
  local session
  session=$(terminal display-message -p '#{pane_pid}') || return 0
  terminal kill-server
  eventually has_ended "$session"
}

# open_terminal [SHELL COMMAND]
open_terminal() {
  need tmux
  trap 'close_terminal; rm -rf "$scratch"' EXIT
  terminal new-session -d -x 100 -y 60 "exec env PS1='ready> ' HISTFILE= ${1:-bash --norc --noprofile}"
}

press() { terminal send-keys "$@"; }
type_line() { press -l "$1" && press Enter; }

# Leaves the screen in $scratch/out, for `holds` and `lacks`.
is_showing() { terminal capture-pane -p -J >"$scratch/out" && grep -qF -- "$1" "$scratch/out"; }
shows() { eventually is_showing "$1"; }
