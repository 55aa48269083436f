# shellcheck shell=bash
# Usage: current-folder.sh BUILD. An instructor runs pmpp in folders full of other people's files.
# shellcheck source=tests/support/shell.sh
source "${BASH_SOURCE%/*}/../support/shell.sh"

cd "$scratch"
echo "not a library" >libstdc++.so.6
for program in "$1"/bin/pmpp "$1"/lib/pmpp/*; do
  expect 0 ldd "$program"
  ! grep -qF libstdc++ out || holds out "libstdc++.so.6 => /"
done
