#include "tests/fuzz/try_ptx.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  pmpp::simulator::try_ptx(std::string(data, size));
  return 0;
}
