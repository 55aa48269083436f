#!/usr/bin/env bash
# Gradescope runs this once, as root and with the network, to build the autograder's image.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
export XDG_DATA_HOME=$here/data
root=$here/pmpp/share/pmpp
private=$here/pmpp/lib/pmpp
# shellcheck source=scripts/common.sh
source "$root/scripts/common.sh"
# shellcheck source=scripts/apt.sh
source "$root/scripts/apt.sh"

programs=("$here/pmpp/bin/pmpp" "$private"/pmpp-*)
chmod +x "${programs[@]}" "$root/scripts/setup"

{ find_system_nvcc >/dev/null && have g++; } || "$root/scripts/setup" nvcc

# A pmpp from a newer system than this one needs the C and C++ libraries that it was built with.
lacking=$(ldd "${programs[@]}" "$private"/*.so 2>&1 | grep 'not found' || true)
if [[ -n $lacking ]]; then
  say "This system is older than the one that built pmpp, so pmpp will use its own C library."
  have patchelf || apt_install patchelf
  install "$private"/runtime/c/* "$private/bundled"
  if [[ $lacking == *libstdc++* || $lacking == *libgcc_s* ]]; then
    cpp=$private/runtime/c++
    # Students' modules get this one too, and the environment's compiler needs its own.
    [[ ! -d $environment ]] || cpp=$environment/lib
    install "$cpp"/{libstdc++.so.6,libgcc_s.so.1} "$private/bundled"
  fi
  for program in "${programs[@]}"; do
    patchelf --set-interpreter "$private"/bundled/ld-linux* "$program"
  done
fi

# Grade the stubs, so that an autograder which cannot work fails now and not for the first student.
# The added line makes each count as started, and tries the C++ library.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
mkdir "$trial/submission"
for stub in "$here"/course/exercises/*/*.cu; do
  { cat "$stub" && printf '\n%s\n' '#include <iostream>'; } >"$trial/submission/${stub##*/}"
done
echo '{"created_at": "2000-01-01T00:00:00Z"}' >"$trial/submission_metadata.json"
ln -s "$here" "$trial/source"
cp "$here/run_autograder" "$trial"
bash "$trial/run_autograder"
say "The autograder is ready."
