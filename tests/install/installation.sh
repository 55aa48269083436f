# shellcheck shell=bash
# Making each kind of installation from a build folder, and proving that it stands alone.
repository=$(realpath "${BASH_SOURCE%/*}/../..")
source "$repository/tests/support/shell.sh"

# The toolkit's parts are compiled afresh, and so must come from the installation.
export XDG_CACHE_HOME=$scratch/cache

package() { expect 0 cpack -G "$1" --config "$2/CPackConfig.cmake" -B "$scratch/packages"; }

# install_as folder|tarball|deb BUILD: ends by moving the installation to "$scratch/moved KIND".
install_as() {
  local first=$scratch/first prefix=$scratch/first
  mkdir -p "$first"
  case $1 in
    folder) expect 0 cmake --install "$2" --prefix "$first" ;;
    tarball)
      package TGZ "$2"
      tar -xf "$scratch"/packages/*.tar.gz -C "$first" --strip-components 1
      ;;
    deb)
      package DEB "$2"
      expect 0 dpkg-deb --field "$scratch"/packages/*.deb Depends
      holds out libstdc++6
      holds out libfmt
      dpkg-deb --extract "$scratch"/packages/*.deb "$first"
      prefix=$first/usr
      ;;
  esac
  mv "$prefix" "$scratch/moved $1"
}

# Lists the libraries that the installation would load from elsewhere, C and C++ runtimes apart.
outside_libraries() {
  { find "$1"/{bin,lib} -type f ! -path '*/bundled/*' -exec ldd {} + 2>/dev/null || true; } |
    awk -v inside="=> $1/" '/=>/ && !index($0, inside) &&
      $1 !~ /ld-linux|^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/'
}

# Lists what the archive brings, bundled or compiled in, without a licence text.
unlicensed_libraries() {
  local name
  for name in CLI json xxhash $(find "$1/lib/pmpp/bundled" -type l -printf '%f\n'); do
    grep -rqsiE 'copyright|licen[cs]e' "$1/share/doc/pmpp/licences/${name%%.so*}" || echo "$name"
  done
}

# verify KIND CHECKOUT
verify() {
  local prefix="$scratch/moved $1" found
  found=$(find "$prefix" -type l \( -lname '/*' -o -xtype l \))
  [[ -z $found ]] || fail "links lead out of the installation: $found"
  # A prefix of libraries may lie inside the checkout; pmpp's own folders must not be named.
  found=$(grep -rlF -e "$2/build" -e "$2/grader" -e "$2/course.json" "$prefix" || true)
  [[ -z $found ]] || fail "these files name the checkout: $found"
  if [[ $1 == tarball ]]; then
    found=$(outside_libraries "$prefix")
    [[ -z $found ]] || fail "the .tar.gz does not bring: $found"
    found=$(unlicensed_libraries "$prefix")
    [[ -z $found ]] || fail "the .tar.gz has no licence for: $found"
  fi

  mkdir -p "$scratch/student" && cd "$scratch/student"
  ln -sf "$prefix/bin/pmpp" pmpp
  expect 0 ./pmpp check ch10-reduction --solution --device sim --json
  holds out '"pass"'
  expect 0 ./pmpp run --device sim "$repository/tests/install/hello.cu"
  holds out "thread 2 squared is 4"
  expect 1 env PMPP_SETUP=none XDG_DATA_HOME="$scratch/data" "$prefix/share/pmpp/scripts/setup" nvcc
  holds err "forbids installing CUDA 12.9"
}
