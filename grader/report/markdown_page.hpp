#pragma once

#include <cstdint>
#include <string_view>

#include "grader/report/page.hpp"

namespace pmpp {

/// Lays out CommonMark, with GitHub's tables, for the page's width. Stops after `most_blocks`
/// headings, paragraphs and the like.
void print_markdown(Page& page, std::string_view markdown, std::size_t most_blocks = SIZE_MAX);

}  // namespace pmpp
