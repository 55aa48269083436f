#pragma once

namespace pmpp {

/// Removes what was used least recently, until the cache is within its limits. Call it after adding
/// to the cache.
void trim_cache();

}  // namespace pmpp
