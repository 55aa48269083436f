#pragma once

#include "grader/support/shared_memory.hpp"

namespace pmpp {

/// For large memory that is about to be filled: huge pages are several times faster to fill, read
/// and free. Does nothing where Linux has none to give, or is older than 6.1.
void prefer_huge_pages(const SharedMemory& memory);

}  // namespace pmpp
