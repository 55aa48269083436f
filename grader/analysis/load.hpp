#pragma once

namespace pmpp {

/// Whether other work takes so much of this process's cores that times on them would mislead.
/// Finding out takes 20 ms.
bool cores_are_busy();

}  // namespace pmpp
