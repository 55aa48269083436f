#pragma once

#include <string_view>
#include <vector>

namespace pmpp {

/// One declaration at namespace level.
struct Declaration {
  std::string_view text;
  /// Code that has none of these words cannot depend on it. Empty if that cannot be told.
  std::vector<std::string_view> names;
};

/// Reads preprocessed library headers. Whatever it does not understand comes out with no names.
std::vector<Declaration> find_declarations(std::string_view headers);

}  // namespace pmpp
