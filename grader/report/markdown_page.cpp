#include "grader/report/markdown_page.hpp"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "grader/support/text.hpp"

// Its own header, in conda-forge's package, includes a file that is not installed.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace pmpp {
namespace {

constexpr std::size_t widest = 96;
constexpr std::size_t narrowest = 12;

struct Span {
  std::string text;
  Tone tone = Tone::plain;
};
using Line = std::vector<Span>;
using Lines = std::vector<Line>;

std::size_t columns_of(const Line& line) {
  std::size_t columns = 0;
  for (const Span& span : line)
    columns += std::ranges::count_if(span.text, [](char byte) { return (byte & 0xC0) != 0x80; });
  return columns;
}

template <class Items>
void append(Items& items, const Items& more) {
  items.insert(items.end(), more.begin(), more.end());
}

std::vector<cmark_node*> children_of(cmark_node* node) {
  std::vector<cmark_node*> children;
  for (cmark_node* child = cmark_node_first_child(node); child; child = cmark_node_next(child))
    children.push_back(child);
  return children;
}

Lines break_into_lines(const Line& text, std::size_t width) {
  Lines words(1);
  for (const Span& span : text) {
    // Code is not broken, unless it is too long for any line.
    const bool is_whole = span.tone == Tone::code && span.text.size() <= width / 2;
    for (const char letter : span.text) {
      if (letter == ' ' && !is_whole) {
        if (!words.back().empty()) words.emplace_back();
        continue;
      }
      Line& word = words.back();
      if (word.empty() || word.back().tone != span.tone) word.push_back({"", span.tone});
      word.back().text += letter;
    }
  }
  Lines lines;
  for (const Line& word : words) {
    if (lines.empty() || columns_of(lines.back()) + 1 + columns_of(word) > width) {
      lines.emplace_back();
    } else {
      lines.back().push_back({" "});
    }
    append(lines.back(), word);
  }
  return lines;
}

Lines indented(Lines lines, const Span& first) {
  for (Line& line : lines) {
    const bool is_first = &line == lines.data();
    if (is_first || !line.empty())
      line.insert(line.begin(), is_first ? first : Span{std::string(first.text.size(), ' ')});
  }
  return lines;
}

struct Layout {
  bool coloured;

  Line inline_text(cmark_node* parent, Tone tone) const {
    Line line;
    for (cmark_node* node : children_of(parent)) {
      const cmark_node_type type = cmark_node_get_type(node);
      const char* literal = cmark_node_get_literal(node);
      if (type == CMARK_NODE_CODE) {
        const std::string mark = coloured ? "" : "`";
        line.push_back({std::string(mark).append(literal).append(mark), Tone::code});
      } else if (literal != nullptr) {
        line.push_back({replace_all(literal, "\n", " "), tone});
      } else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) {
        line.push_back({" "});
      } else {
        const bool is_stressed = type == CMARK_NODE_STRONG || type == CMARK_NODE_EMPH;
        append(line, inline_text(node, is_stressed ? Tone::strong : tone));
        const char* address = cmark_node_get_url(node);
        if (address != nullptr && contains(address, "://") &&
            (line.empty() || line.back().text != address)) {
          line.push_back({std::string(" (") + address + ')', Tone::faint});
        }
      }
    }
    return line;
  }

  Lines table(cmark_node* node, std::size_t width) const {
    std::vector<std::vector<Line>> rows;
    std::vector<std::size_t> widths(children_of(cmark_node_first_child(node)).size(), 1);
    for (cmark_node* row : children_of(node)) {
      std::vector<Line>& cells = rows.emplace_back();
      for (cmark_node* cell : children_of(row))
        cells.push_back(inline_text(cell, rows.size() == 1 ? Tone::strong : Tone::plain));
      cells.resize(widths.size());
      for (std::size_t i = 0; i < widths.size(); ++i)
        widths[i] = std::max(widths[i], columns_of(cells[i]));
    }
    while (std::reduce(widths.begin(), widths.end()) + 2 * widths.size() > width &&
           std::ranges::max(widths) > narrowest) {
      --*std::ranges::max_element(widths);
    }
    // A word that cannot be broken widens its column again.
    for (std::size_t i = 0; i < widths.size(); ++i) {
      for (const std::vector<Line>& cells : rows) {
        for (const Line& line : break_into_lines(cells[i], widths[i]))
          widths[i] = std::max(widths[i], columns_of(line));
      }
    }
    std::vector<Line> rules;
    rules.reserve(widths.size());
    for (const std::size_t each : widths) rules.push_back({{std::string(each, '-'), Tone::faint}});
    rows.insert(rows.begin() + 1, rules);

    Lines lines;
    for (const std::vector<Line>& cells : rows) {
      Lines row;
      for (std::size_t i = 0, start = 2; i < cells.size(); start += widths[i++] + 2) {
        const Lines cell = break_into_lines(cells[i], widths[i]);
        row.resize(std::max(row.size(), cell.size()));
        for (std::size_t j = 0; j < cell.size(); ++j) {
          row[j].push_back({std::string(start - std::min(start - 1, columns_of(row[j])), ' ')});
          append(row[j], cell[j]);
        }
      }
      append(lines, row);
    }
    return lines;
  }

  Lines list(cmark_node* node, std::size_t width) const {
    const bool numbered = cmark_node_get_list_type(node) == CMARK_ORDERED_LIST;
    const bool tight = cmark_node_get_list_tight(node) != 0;
    int number = cmark_node_get_list_start(node);
    Lines lines;
    for (cmark_node* item : children_of(node)) {
      const std::string mark = numbered ? std::to_string(number++) + ". " : "- ";
      if (!tight && !lines.empty()) lines.emplace_back();
      append(lines, indented(blocks(children_of(item), width - mark.size(), tight), {mark}));
    }
    return lines;
  }

  Lines heading(cmark_node* node, std::size_t width) const {
    Lines lines = break_into_lines(inline_text(node, Tone::strong), width);
    const char rule = cmark_node_get_heading_level(node) == 1 ? '=' : '-';
    lines.push_back({{std::string(columns_of(lines.front()), rule), Tone::faint}});
    return lines;
  }

  Lines block(cmark_node* node, std::size_t width) const {
    if (const char* literal = cmark_node_get_literal(node)) {
      Lines lines;
      for (const std::string_view row : split(literal, '\n'))
        lines.push_back(row.empty() ? Line() : Line{{"  "}, {std::string(row), Tone::code}});
      return lines;
    }
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_HEADING:
        return heading(node, width);
      case CMARK_NODE_PARAGRAPH:
        return break_into_lines(inline_text(node, Tone::plain), width);
      case CMARK_NODE_LIST:
        return list(node, width);
      case CMARK_NODE_THEMATIC_BREAK:
        return {Line{{std::string(width, '-'), Tone::faint}}};
      case CMARK_NODE_BLOCK_QUOTE:
        return indented(blocks(children_of(node), width - 2, false), {"> ", Tone::faint});
      default:
        return table(node, width);
    }
  }

  Lines blocks(const std::vector<cmark_node*>& nodes, std::size_t width, bool tight) const {
    Lines lines;
    for (cmark_node* node : nodes) {
      if (!tight && !lines.empty()) lines.emplace_back();
      append(lines, block(node, std::clamp(width, narrowest, widest)));
    }
    return lines;
  }
};

}  // namespace

void print_markdown(Page& page, std::string_view markdown, std::size_t most_blocks) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(CMARK_OPT_VALIDATE_UTF8), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parser_finish(parser.get()), cmark_node_free);

  std::vector<cmark_node*> nodes = children_of(document.get());
  nodes.resize(std::min(nodes.size(), most_blocks));
  for (const Line& line : Layout{page.is_coloured()}.blocks(nodes, page.width(), false)) {
    for (const Span& span : line) page.put(span.text, span.tone);
    page.line();
  }
}

}  // namespace pmpp
