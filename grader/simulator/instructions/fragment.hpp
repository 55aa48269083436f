#pragma once

#include <cstdint>

#include "grader/simulator/device/instruction.hpp"

namespace pmpp::simulator {

/// A product of an m x k matrix A and a k x n matrix B, added to an m x n matrix C.
struct Shape {
  std::uint8_t m;
  std::uint8_t n;
  std::uint8_t k;
};

/// One matrix of a product, spread over a warp's registers as on compute capability 8.0 and 9.0.
///
/// It is cut into tiles of 8 lines, which are rows or columns. Four lanes share each line of a
/// tile, and each holds a run of neighbouring elements.
class Fragment {
 public:
  enum class Role : std::uint8_t { a, b, sum };
  struct Position {
    unsigned row;
    unsigned column;
  };

  Fragment(Shape shape, Role role, Type type);

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] unsigned element_bytes() const { return element_bytes_; }
  [[nodiscard]] unsigned rows() const { return lines_are_rows_ ? lines_ : line_length_; }
  [[nodiscard]] unsigned columns() const { return lines_are_rows_ ? line_length_ : lines_; }
  [[nodiscard]] bool lines_are_rows() const { return lines_are_rows_; }
  [[nodiscard]] unsigned run() const { return run_; }

  // What one lane holds.
  [[nodiscard]] unsigned elements() const { return lines_ * line_length_ / warp_size; }
  [[nodiscard]] unsigned register_bytes() const { return type_ == Type::f64 ? 8 : 4; }
  [[nodiscard]] unsigned registers() const {
    return elements() * element_bytes_ / register_bytes();
  }

  [[nodiscard]] Position position(unsigned lane, unsigned element) const;

 private:
  Type type_;
  unsigned element_bytes_;
  bool lines_are_rows_;
  bool along_lines_first_;  // the order of the tiles
  unsigned lines_;
  unsigned line_length_;
  unsigned run_;
};

/// Each lane's elements of a fragment, one after another.
using FragmentBytes = PerLane<std::array<std::byte, 32>>;

FragmentBytes read_fragment(const Lanes& lanes, const Fragment& fragment, const Operand* registers);

/// `count` may be a multiple of the fragment's registers, which then repeat.
void write_fragment(Lanes& lanes, const Fragment& fragment, const Operand* registers,
                    unsigned count, const FragmentBytes& bytes);

}  // namespace pmpp::simulator
