# shellcheck shell=bash disable=SC2016,SC2034
# A make-believe machine for the real launcher and set-up scripts. It has a tiny checkout whose
# "compiler" copies a shell script, and fake package tools that write their calls to $scratch/calls.
# It starts with everything present, as a user without administrator rights or a conda tool.
repository=$(realpath "${BASH_SOURCE%/*}/../..")
source "$repository/tests/support/shell.sh"

export scratch
checkout="$scratch/my course"
machine=$scratch/machine
environment=$scratch/home/.local/share/pmpp/env
mkdir -p "$checkout"/{cli,cmake,grader,tests} "$machine" "$scratch/home"
: >"$scratch/calls"

for tool in awk bash cat chmod cmake cp ctest dirname env find flock grep make mkdir mktemp mv \
  ninja nproc readlink realpath rm sed sh sleep sort tail touch true uname; do
  ! path=$(type -P "$tool") || ln -s "$path" "$machine/$tool"
done

# fake PROGRAM SCRIPT
fake() {
  rm -f "$machine/$1"
  printf '#!/bin/sh\n%s\n' "$2" >"$machine/$1"
  chmod +x "$machine/$1"
}

# fake_tool PROGRAM SCRIPT: a fake whose calls are recorded, and which chatters as real ones do.
fake_tool() { fake "$1" 'echo "${0##*/} $*" >>"$scratch/calls"; echo chatter'$'\n'"$2"; }
fake_nvcc() { fake nvcc "echo 'Cuda compilation tools, release $1, V$1.0'"; }

fake_conda() {
  fake_tool "$1" '[ ! -e "$scratch/offline" ] || exit 1
    prefix=$HOME/.local/share/pmpp/env; mkdir -p "$prefix/bin"; touch "$prefix/libraries"
    for name in nvcc "$(uname -m)-conda-linux-gnu-g++"; do
      printf "#!/bin/sh\necho 13\n" >"$prefix/bin/$name"
    done
    chmod +x "$prefix"/bin/*'
}

fake_apt() {
  fake_tool apt-get 'case "$*" in
    *--print-uris*) echo "'"'one'"' one.deb 4000000 sum"; echo "'"'two'"' two.deb 2500000 sum" ;;
    install*) touch "$scratch/libraries"; printf "#!/bin/sh\necho 12\n" >"$scratch/machine/g++-12"
      chmod +x "$scratch/machine/g++-12" ;;
    esac'
  fake apt-cache 'echo "Version: 4:11.2.0-1ubuntu1"'
}

fake_nvcc 13.0
fake g++ 'echo 12'
fake id 'echo 1000'
touch "$scratch/libraries"

cp -r "$repository"/{pmpp,scripts} "$checkout"
cp "$repository/tests/run" "$checkout/tests"
# Hide the real machine's own programs.
sed -i "s#/usr/local/cuda#$scratch/cuda#; s#/opt/cuda\|/usr/bin/python3#/absent#g" \
  "$checkout/scripts/common.sh"

cat >"$checkout/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.22)
project(tiny NONE)
if(NOT EXISTS $ENV{scratch}/libraries AND NOT EXISTS $ENV{CMAKE_PREFIX_PATH}/libraries)
  file(WRITE ${PROJECT_BINARY_DIR}/missing-libraries "fmt elfutils\n")
  message(FATAL_ERROR "Missing libraries")
endif()
file(GLOB sources CONFIGURE_DEPENDS cli/*.sh)
file(CONFIGURE OUTPUT source-list CONTENT "${sources}")
add_custom_command(OUTPUT bin/pmpp COMMAND sh $ENV{scratch}/compile ${sources}
  DEPENDS ${sources} ${PROJECT_BINARY_DIR}/source-list VERBATIM)
add_custom_target(product ALL DEPENDS bin/pmpp)
enable_testing()
include(tests/list.cmake OPTIONAL)
END
cat >"$scratch/compile" <<'END'
set -e
echo compile >>"$scratch/calls"
mkdir -p bin
cat "$@" >bin/text
[ ! -f "$scratch/during-build" ] || . "$scratch/during-build"
chmod +x bin/text
mv bin/text bin/pmpp
END
printf '#!/bin/sh\necho first\n' >"$checkout/cli/a.sh"

# on_machine [VARIABLE=VALUE...] COMMAND...
on_machine() { env -i PATH="$machine" HOME="$scratch/home" scratch="$scratch" "$@"; }
pmpp() { on_machine "$checkout/pmpp" "$@"; }
