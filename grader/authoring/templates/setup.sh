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

# A pmpp from a newer system than this one needs the C and C++ libraries that it was built with.
lacking=$(ldd "${programs[@]}" "$private"/*.so 2>&1 | grep 'not found' || true)
if [[ -n $lacking ]]; then
  say "This system is older than the one that built pmpp, so pmpp will use its own C library."
  have patchelf || apt_install patchelf
  install "$private"/runtime/c/* "$private/bundled"
  [[ $lacking != *libstdc++* && $lacking != *libgcc_s* ]] ||
    install "$private"/runtime/c++/* "$private/bundled"
  for program in "${programs[@]}"; do
    patchelf --set-interpreter "$private"/bundled/ld-linux* "$program"
  done
fi

{ find_system_nvcc >/dev/null && have g++; } || "$root/scripts/setup" nvcc

# Grade the stubs, so that an autograder which cannot work fails now and not for the first student.
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
mkdir "$trial/submission"
for stub in "$here"/course/exercises/*/*.cu; do
  { cat "$stub" && printf '\n%s\n' 'static_assert(true);'; } >"$trial/submission/${stub##*/}"
done
echo '{"created_at": "2000-01-01T00:00:00Z"}' >"$trial/submission_metadata.json"
ln -s "$here" "$trial/source"
cp "$here/run_autograder" "$trial"
bash "$trial/run_autograder"
say "The autograder is ready."
