# shellcheck shell=bash
# Usage: reuse-build.sh folder|tarball|deb BUILD
# shellcheck source=tests/install/installation.sh
source "${BASH_SOURCE%/*}/installation.sh"

if [[ $1 == deb ]]; then
  type dpkg-shlibdeps file &>/dev/null || skip "making a .deb needs dpkg-dev and file"
  dpkg -S "$(sed -n 's/^DW_LIBRARY:FILEPATH=//p' "$2/CMakeCache.txt")" &>/dev/null ||
    skip "a .deb needs a build from the system's packages"
fi
install_as "$1" "$2"
verify "$1" "$repository"
