# shellcheck shell=bash
# A small course that does not change with the shipped one, and a student who takes it.
here=$(realpath "${BASH_SOURCE%/*}")
# shellcheck source=tests/support/shell.sh
source "$here/../support/shell.sh"
repository=$(realpath "$here/../..")
export PATH=${PMPP_BUILD:?}/bin:$PATH

course=$scratch/course
workspace="$scratch/my cöurse"
add=exercises/ch02/ch02-vector-add.cu
right=$course/solutions/ch02/ch02-vector-add.cu

make_course() {
  local folder
  for folder in exercises solutions; do
    mkdir -p "$course/$folder"/ch0{2,3}
    cp "$repository/$folder/ch03/ch03-grayscale.cu" "$course/$folder/ch03/"
  done
  printf '%s\n' '__global__ void add(const float* a, const float* b, float* c, int n) {' \
    '  int i = blockIdx.x * blockDim.x + threadIdx.x;' \
    '  // Add one pair.' \
    '  if (i < n) c[i] = a[i] + b[i];' \
    '}' \
    'extern "C" void solve(const float* a, const float* b, float* c, int n) {' \
    '  add<<<(n + 255) / 256, 256>>>(a, b, c, n);' \
    '}' >"$right"
  sed 's|if (i < n).*|// TODO|' "$right" | tee "$course/$add" >"$course/exercises/ch02/ch02-library-add.cu"
  cp "$here/small-course.json" "$course/course.json"
  cp "$here/lesson.md" "$course/${add%.cu}.md"
  echo "# On vectors" >"$course/exercises/ch02/README.md"
  expect 0 pmpp course record --stubs --course "$course"
}

enter_workspace() {
  make_course
  expect 0 pmpp init "$workspace" --course "$course"
  cd "$workspace" || exit
}

# Prints an answer to ch02-vector-add that reads one element too many, in line 4.
overrun() { sed 's/i < n/i <= n/' "$right"; }

check() { pmpp check --device sim --no-timing "$@"; }

# has_record ID FILTER VALUE
has_record() {
  expect 0 pmpp list "$1" --json
  gives ".exercises[0] | $2" "$3"
}

# Puts an nvcc in place whose compiles wait for as long as $scratch/hold exists.
slow_nvcc() {
  local real
  real=${PMPP_NVCC:-$(command -v nvcc)} || skip "this needs nvcc on PATH"
  cat >"$scratch/nvcc" <<EOF
#!/bin/sh
case "\$*" in *-MD*) ;; *) exec "$real" "\$@" ;; esac
echo \$\$ >>"$scratch/compilers"
while [ -e "$scratch/hold" ]; do sleep 0.05; done
exit 1
EOF
  chmod +x "$scratch/nvcc"
  : >"$scratch/hold"
  export PMPP_NVCC=$scratch/nvcc
}
