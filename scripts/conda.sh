# shellcheck shell=bash
# The user-owned conda-forge environment. It needs no administrator rights and no activation.

# CUDA 12.9 is the last release that still targets Pascal.
toolchain_specs=(cuda-version=12.9 cuda-nvcc cuda-cudart-dev cuda-cudart-static cuda-cccl gxx=13
  cmake ninja cli11 fmt nlohmann_json xxhash elfutils libpng zlib cmark-gfm libarchive yaml-cpp
  libseccomp catch2)
own_micromamba=${environment:?}-tool

# The environment lists each spec here once it is wholly installed.
environment_has() {
  local spec
  for spec; do grep -qsxF "$spec" "$environment/.pmpp-installed" || return; done
}

find_conda() {
  local tool
  for tool in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" \
    "$HOME/.local/bin/micromamba" "$HOME"/{miniforge3,miniconda3,anaconda3}/bin/conda \
    "$own_micromamba/bin/micromamba"; do
    command -v "$tool" && return
  done
  return 1
}

# The conda project publishes its installer library on PyPI, and that can fetch micromamba.
fetch_micromamba() {
  local partial=$own_micromamba.partial
  python3 -m pip --version &>/dev/null || apt_install python3-pip ca-certificates || return
  say "No conda tool is installed. Fetching micromamba through PyPI's py-rattler (about 50 MB)."
  rm -rf "$partial" "$own_micromamba"
  PIP_ROOT_USER_ACTION=ignore quietly python3 -m pip install --no-input --only-binary :all: \
    --disable-pip-version-check --target "$partial/site" 'py-rattler>=0.28,<0.31' &&
    PYTHONPATH=$partial/site XDG_CACHE_HOME=$partial/cache \
      python3 "${root:?}/scripts/fetch_micromamba.py" "$partial/prefix" &&
    mv "$partial/prefix" "$own_micromamba" && rm -rf "$partial"
}

# environment_install DESCRIPTION SPEC...: finishes an interrupted installation too.
environment_install() (
  description=$1
  shift
  environment_has "$@" && exit
  [[ ${PMPP_SETUP:-auto} != none ]] || die "PMPP_SETUP=none forbids installing $description."
  [[ $environment != *[[:space:]]* ]] ||
    die "conda's compilers do not work in a path with spaces: $environment" \
      "Set XDG_DATA_HOME to a folder whose path has none."
  lock "$environment.lock" "installing the conda environment"
  environment_has "$@" && exit
  say "Installing from conda-forge into $environment:" "  $description."
  tool=$(find_conda) || { fetch_micromamba && tool=$(find_conda); } ||
    die "That needs micromamba, mamba or conda. None is installed, and pip could not fetch one." \
      "Install micromamba, which needs no administrator rights, and run this command again:" \
      "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  # This file makes a folder an environment, so `install` serves for the first time and for later.
  mkdir -p "$environment/conda-meta" && touch "$environment/conda-meta/history" || exit
  # Keep our own micromamba's downloads beside it, where uninstalling finds them.
  [[ $tool != "$own_micromamba"/* ]] || export MAMBA_ROOT_PREFIX=$own_micromamba
  quietly "$tool" install --yes --prefix "$environment" --override-channels -c conda-forge "$@" ||
    die "${tool##*/} failed. Check the network and the free disk space, then try again."
  printf '%s\n' "$@" >>"$environment/.pmpp-installed"
)

install_toolchain() {
  # A marker without its compiler is left over from a partly deleted environment.
  environment_has "${toolchain_specs[@]}" && [[ ! -x $environment/bin/nvcc ]] &&
    die "$environment is damaged. Delete that folder and run this command again."
  environment_install \
    "CUDA 12.9's nvcc, g++ 13, CMake and pmpp's libraries (about 330 MB to download, 1.6 GB on disk)" \
    "${toolchain_specs[@]}"
}
