# shellcheck shell=bash
# Installing the system's own packages. CUDA never comes this way: the distributions' toolkits
# are often older than 12, and they depend on driver libraries.

# Makes apt ready to install, or fails if this user cannot. Asks for a password only on a terminal.
open_apt() {
  [[ ${PMPP_SETUP:-auto} != none ]] && have apt-get || return
  [[ -z ${apt_state:-} ]] || return "$apt_state"
  apt_state=1
  if (($(id -u) == 0)); then
    as_root=()
  elif ! have sudo; then
    return 1
  elif sudo -n true 2>/dev/null; then
    as_root=(sudo -n)
  elif [[ -t 2 ]]; then
    say "Some system packages are missing. sudo will ask for your password to install them." \
      "To use no administrator rights, press Ctrl-C and run again with PMPP_SETUP=conda."
    sudo true || return
    as_root=(sudo)
  else
    return 1
  fi
  say "Refreshing apt's package lists (up to about 50 MB)."
  # One broken source fails the update, yet the others may still hold all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || true
  apt_state=0
}

# apt_install PACKAGE...: says how much that downloads, then installs them.
apt_install() {
  local downloads size
  local -a install=(apt-get install -qq --yes --no-install-recommends --no-remove --no-upgrade
    -o DPkg::Lock::Timeout=120)
  open_apt && downloads=$("${install[@]}" --print-uris "$@") || return
  size=$(awk "/^'/ { bytes += \$3 } END { printf \"%d\", (bytes + 999999) / 1e6 }" <<<"$downloads")
  say "Installing with apt ($size MB to download): $*"
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}" "$@"
}
