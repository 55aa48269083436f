#include "grader/toolchain/setup_faults.hpp"

#include <algorithm>
#include <array>

#include "grader/support/text.hpp"

namespace pmpp {
namespace {

struct SetupFault {
  std::array<std::string_view, 3> symptoms;  // any one of them
  const char* cause;
  const char* remedy;
};

constexpr SetupFault faults[] = {
    {{"nvcc: command not found"},
     "nvcc, the CUDA compiler, is not on PATH or in CUDA_HOME, /usr/local/cuda or /opt/cuda.",
     "Install the CUDA toolkit, 12.0 or later (./pmpp in a checkout does that, and so does "
     "`share/pmpp/scripts/setup nvcc` in an installation), or set PMPP_NVCC to your nvcc. The "
     "version that nvidia-smi shows is the driver's, not a toolkit's."},
    {{"no NVIDIA driver"},
     "No NVIDIA driver is installed.",
     "If this machine has an NVIDIA GPU, install its driver. On WSL2 that is the Windows driver; "
     "never install a Linux one there. In a container, start it with access to the GPU."},
    {{"CUDA driver version is insufficient"},
     "The NVIDIA driver is older than this CUDA toolkit needs, or cannot be reached.",
     "Update the driver (CUDA 12 needs 525, CUDA 13 needs 580), or set PMPP_NVCC to an older "
     "toolkit. On WSL2 update the Windows driver; never install a Linux one there."},
    {{"no CUDA-capable device is detected"},
     "The NVIDIA driver shows no GPU.",
     "See whether nvidia-smi lists one, and whether --gpu or CUDA_VISIBLE_DEVICES hides it."},
    {{"is/are busy or unavailable"},
     "Another program holds the GPU exclusively.",
     "Wait for it to end, or choose another GPU with CUDA_VISIBLE_DEVICES."},
    {{"unsupported display driver / cuda driver combination"},
     "The loaded NVIDIA kernel module and the driver's libraries are different versions.",
     "This follows a driver update: restart the machine."},
    {{"compiled with an unsupported toolchain"},
     "The CUDA toolkit is newer than the driver, which cannot translate its PTX.",
     "Update the driver, or use a toolkit that builds machine code for this GPU."},
    {{"unsupported GNU version", "unsupported clang version"},
     "The C++ compiler is newer than this CUDA toolkit accepts.",
     "Install an older g++ and give it to nvcc's -ccbin, for example with "
     "export NVCC_APPEND_FLAGS='-ccbin g++-13'; or upgrade CUDA."},
    {{"Failed to preprocess host compiler properties", "cannot execute 'cc1plus'"},
     "nvcc cannot run the C++ compiler that it relies on.",
     "Install g++."},
    {{"parameter packs not expanded with"},
     "CUDA 11.5, which Ubuntu 22.04 ships, cannot read the headers of GCC 11.",
     "Install CUDA 12 or later, and make sure that PATH and PMPP_NVCC no longer lead to the old "
     "nvcc."},
    {{"previous function \"cospi", "previous function \"sinpi", "previous function \"rsqrt"},
     "This system's C library (glibc 2.41 or later) clashes with this toolkit's maths headers.",
     "Upgrade CUDA, or use conda-forge's toolkit, which brings its own C headers. Changing GCC "
     "does not help."},
    {{"architecture 'compute_5", "architecture 'compute_6", "architecture 'compute_70"},
     "This toolkit is too new for this GPU: CUDA 13 dropped Maxwell, Pascal and Volta.",
     "Install CUDA 12.x and set PMPP_NVCC to its nvcc."},
    {{"Unsupported gpu architecture"},
     "This toolkit does not know this GPU. The RTX 50 series needs CUDA 12.8.",
     "Upgrade CUDA, and take any -arch flag out of NVCC_APPEND_FLAGS and NVCC_PREPEND_FLAGS: pmpp "
     "chooses one that works."},
    {{"no kernel image is available"},
     "The code was built for another GPU.",
     "Take any -arch or -gencode flag out of NVCC_APPEND_FLAGS and NVCC_PREPEND_FLAGS: pmpp "
     "builds for the GPU that it finds."},
    {{"has no member \"clockRate\"", "has no member \"memoryClockRate\""},
     "CUDA 13 removed clockRate and memoryClockRate from cudaDeviceProp.",
     "Ask cudaDeviceGetAttribute for cudaDevAttrClockRate or cudaDevAttrMemoryClockRate."},
    {{"ERR_NVGPUCTRPERM"},
     "This machine lets only administrators read the GPU's performance counters.",
     "Checks do not need them. To use Nsight Compute, an administrator must allow it; on a rented "
     "GPU that may be impossible."},
    {{"Failed to initialize WDDM debugger interface", "Device not supported"},
     "compute-sanitizer cannot attach to this GPU, so nothing was checked with it.",
     "Checks do not need it. On WSL2, a Windows administrator must enable the GPU debugger "
     "interface."},
    {{"launch timed out and was terminated"},
     "This GPU also drives a display, whose watchdog stops kernels after about two seconds.",
     "Close other programs that use the GPU and try again, or use --device sim."},
    {{"out of memory"},
     "The GPU has too little free memory.",
     "Close other programs that use it; nvidia-smi lists them. WSL2 also limits pinned memory."},
    {{"times drift"},
     "The GPU's speed varies from run to run, so its times are rough.",
     "Heat, battery power and other programs cause this. Verdicts never depend on speed."},
    {{"libcudart.so"},
     "The toolkit's runtime library, libcudart, cannot be loaded.",
     "Install the toolkit's cudart package, or add its lib64 folder to LD_LIBRARY_PATH."},
    {{"No space left on device", "Disk quota exceeded"},
     "The disk is full.",
     "Free some space, or set XDG_CACHE_HOME to a folder on another disk."},
};

}  // namespace

std::optional<Error> recognise_setup_fault(std::string_view text) {
  const auto shows = [&](std::string_view symptom) {
    return !symptom.empty() && contains(text, symptom);
  };
  for (const SetupFault& fault : faults) {
    if (std::ranges::any_of(fault.symptoms, shows)) return Error(fault.cause, fault.remedy);
  }
  return std::nullopt;
}

Error explain_setup_failure(std::string_view text) {
  return recognise_setup_fault(text).value_or(
      Error("CUDA does not work on this machine: " + std::string(trim(text.substr(0, 600))),
            "This is not a fault in your code. `pmpp doctor` tests the set-up step by step."));
}

}  // namespace pmpp
