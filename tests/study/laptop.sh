# shellcheck shell=bash
# shellcheck source=tests/study/common.sh
source "${BASH_SOURCE%/*}/common.sh"

test_gpu_chooses_within_the_visible_ones() {
  enter_workspace
  cp "$right" "$add"
  printf '#!/bin/sh\nenv | grep ^CUDA_ >"%s"\n' "$scratch/seen" >"$scratch/nvcc"
  chmod +x "$scratch/nvcc"
  export PMPP_NVCC=$scratch/nvcc
  expect 3 env -u CUDA_VISIBLE_DEVICES -u CUDA_DEVICE_ORDER pmpp check vector-add --gpu 1
  holds seen CUDA_VISIBLE_DEVICES=1 && holds seen CUDA_DEVICE_ORDER=PCI_BUS_ID
  export CUDA_VISIBLE_DEVICES=4,GPU-abc
  expect 3 pmpp doctor --gpu 1
  holds seen CUDA_VISIBLE_DEVICES=GPU-abc
  expect 2 pmpp check vector-add --gpu 2
  holds err "allows 2 GPUs"
  expect 2 pmpp check vector-add --gpu 0 --device sim
  expect 2 pmpp check vector-add --gpu -1
}

test_an_absent_gpu_is_not_replaced_by_the_simulator() {
  enter_workspace
  cp "$right" "$add"
  expect 3 env -u CUDA_VISIBLE_DEVICES pmpp check --gpu 99 --json
  gives '.results[0] | "\(.verdict) \(.device)"' "ungraded gpu"
}

test_a_gpu_that_has_slowed_down_is_reported() {
  local file
  has_gpu || skip "this needs a GPU"
  export XDG_CACHE_HOME=$scratch/cache
  cd "$scratch" || exit
  expect 0 pmpp check ch10-reduction --solution --gpu 0
  lacks out unreliable
  # The records of the fastest times are the measurements of one line.
  for file in cache/pmpp/measurements/*; do (($(wc -l <"$file") > 1)) || echo 1e-6 >"$file"; done
  expect 0 pmpp check ch10-reduction --solution --gpu 0 --fresh
  holds out "These times are unreliable"
}

test_the_cache_is_trimmed_oldest_first() {
  local age builds=$scratch/cache/pmpp/builds
  enter_workspace
  for age in 1 2 3; do
    mkdir -p "$builds/aged-$age"
    truncate -s 20M "$builds/aged-$age/module.so"
    touch -d "$age days ago" "$builds/aged-$age"
  done
  cp "$right" "$add"
  XDG_CACHE_HOME=$scratch/cache PMPP_CACHE_MB=35 expect 0 check
  [[ $(cd "$builds" && echo aged-*) == aged-1 ]] || fail "these are left: $(ls "$builds")"
}

"$1"
