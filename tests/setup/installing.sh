# shellcheck shell=bash disable=SC2016
# What scripts/setup installs on each kind of machine.
# shellcheck source=tests/setup/machine.sh
source "${BASH_SOURCE%/*}/machine.sh"

echo 'echo "nvcc=$PMPP_NVCC"' >"$checkout/cli/b.sh"
ran_on_system() { equals out $'first\nnvcc='; }
ran_on_environment() { equals out $'first\nnvcc='"$environment/bin/nvcc"; }

test_a_complete_machine_calls_no_package_tool() {
  fake id 'echo 0'
  fake_apt
  fake_conda conda
  expect 0 pmpp
  ran_on_system
  equals calls compile
}

test_root_gets_just_the_missing_libraries_from_apt() {
  rm "$scratch/libraries"
  fake id 'echo 0'
  fake_apt
  fake_conda conda
  expect 0 pmpp
  ran_on_system
  holds err "(7 MB to download): libfmt-dev libdw-dev"
  lacks calls libpng-dev
  lacks calls conda
}

test_an_old_default_compiler_gets_a_newer_one_from_apt() {
  fake g++ 'echo 11'
  fake_apt
  fake_tool sudo 'shift; exec "$@"'
  expect 0 pmpp
  ran_on_system
  holds calls "sudo -n env DEBIAN_FRONTEND=noninteractive apt-get install"
  holds "my course/build/CMakeCache.txt" "$machine/g++-12"
}

test_no_password_is_asked_without_a_terminal() {
  rm "$scratch/libraries"
  fake_apt
  fake_conda mamba
  fake_tool sudo '[ "$1" = -n ] && exit 1; echo asked >>"$scratch/calls"'
  expect 0 pmpp
  ran_on_environment
  lacks calls asked
  lacks calls apt-get
}

test_a_password_is_asked_on_a_terminal() {
  script=$(type -P script) || skip "needs util-linux's script"
  rm "$scratch/libraries"
  fake_apt
  fake_tool sudo '[ "$1" != -n ] && exec "$@"'
  expect 0 on_machine "$script" -qec "'$checkout/pmpp'" /dev/null </dev/null
  holds out "sudo will ask for your password"
  holds calls "sudo env DEBIAN_FRONTEND=noninteractive apt-get install"
}

test_a_failed_apt_leads_to_the_environment() {
  rm "$scratch/libraries"
  fake id 'echo 0'
  fake_tool apt-get 'exit 100'
  fake_conda conda
  expect 0 pmpp
  ran_on_environment
}

test_an_old_nvcc_leads_to_the_environment_and_never_to_apt() {
  fake_nvcc 11.8
  fake id 'echo 0'
  fake_apt
  fake_conda micromamba
  expect 0 pmpp
  ran_on_environment
  holds err "it is CUDA 11.8"
  holds err "330 MB"
  holds calls "--override-channels -c conda-forge cuda-version=12.9"
  lacks calls apt-get
  expect 0 on_machine PMPP_NVCC=/mine "$checkout/pmpp"
  holds out nvcc=/mine
}

test_a_newer_nvcc_off_the_path_is_used() {
  mkdir -p "$scratch/cuda-13.0/bin"
  cp "$machine/nvcc" "$scratch/cuda-13.0/bin"
  fake_nvcc 9.2
  expect 0 pmpp
  ran_on_system
}

test_without_a_conda_tool_it_says_how_to_get_one() {
  rm "$machine/nvcc"
  expect 3 pmpp
  equals out ""
  holds err "micromamba-installation"
}

test_without_a_conda_tool_pip_fetches_one() {
  rm "$machine/nvcc"
  fake_conda fetched
  fake_tool python3 'case $1 in *fetch_micromamba.py)
    mkdir -p "$2/bin"; cp "$scratch/machine/fetched" "$2/bin/micromamba" ;; esac'
  expect 0 pmpp
  ran_on_environment
  holds calls "py-rattler"
  holds calls "micromamba install"
}

test_a_failed_download_is_tried_again_and_a_finished_one_is_kept() {
  rm "$machine/nvcc"
  fake_conda conda
  touch "$scratch/offline"
  expect 3 pmpp
  holds err "Check the network"
  rm "$scratch/offline"
  expect 0 pmpp
  touch "$scratch/offline"
  rm -r "$checkout/build"
  expect 0 pmpp
  ran_on_environment
}

test_a_deleted_environment_is_installed_again() {
  rm "$machine/nvcc"
  fake_conda conda
  expect 0 pmpp
  rm -r "$environment"
  expect 0 pmpp
  [[ -x $environment/bin/nvcc ]] || fail "no nvcc"
}

test_the_route_can_be_chosen_or_installing_forbidden() {
  fake_conda conda
  expect 0 pmpp
  ran_on_system
  expect 0 on_machine PMPP_SETUP=conda "$checkout/pmpp"
  ran_on_environment
  holds "my course/build/CMakeCache.txt" "CMAKE_CXX_COMPILER:UNINITIALIZED=$environment/bin/"

  rm -r "$environment" "$scratch"/{libraries,calls}
  fake id 'echo 0'
  fake_apt
  expect 3 on_machine PMPP_SETUP=none "$checkout/pmpp"
  holds err "lacks: fmt elfutils"
  [[ ! -e $scratch/calls ]] || fail "a package tool was called"
  expect 3 on_machine PMPP_SETUP=yes "$checkout/pmpp"
  holds err "not 'yes'"
}

test_a_broken_cmake_file_starts_no_download() {
  fake_conda conda
  echo 'no_such_command()' >>"$checkout/CMakeLists.txt"
  expect 3 pmpp
  holds err no_such_command
  equals calls ""
}

test_the_real_project_reports_its_missing_libraries() {
  expect 1 cmake -S "$repository" -B "$scratch/build" -DCMAKE_DISABLE_FIND_PACKAGE_{fmt,PNG}=ON
  holds build/missing-libraries fmt
  holds build/missing-libraries PNG
}

"$1"
