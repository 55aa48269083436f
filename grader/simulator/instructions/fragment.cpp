#include "grader/simulator/instructions/fragment.hpp"

#include <algorithm>

namespace pmpp::simulator {

// A product with 8 rows and 32 columns is computed as its transpose, so B is then laid out as an A.
Fragment::Fragment(Shape shape, Role role, Type type)
    : type_(type),
      element_bytes_(size_of(type)),
      lines_are_rows_(role == Role::a || (role == Role::sum && shape.n != 32)),
      along_lines_first_(role == Role::b && shape.n != 32),
      lines_(lines_are_rows_ ? shape.m : shape.n),
      line_length_(role != Role::sum ? shape.k : (lines_are_rows_ ? shape.n : shape.m)),
      run_(role == Role::sum ? 2 : std::max(1U, 4 / element_bytes_)) {}

Fragment::Position Fragment::position(unsigned lane, unsigned element) const {
  const unsigned tile = element / run_;
  const unsigned tiles_along = line_length_ / (4 * run_);
  // Tiles come in stacks of one or two, which go along the lines and then on to the next lines.
  const unsigned stack = along_lines_first_ || lines_ == 8 ? 1 : 2;
  const unsigned line = (tile / (stack * tiles_along) * stack + tile % stack) * 8 + lane / 4;
  const unsigned place = (tile / stack % tiles_along * 4 + lane % 4) * run_ + element % run_;
  return lines_are_rows_ ? Position{line, place} : Position{place, line};
}

FragmentBytes read_fragment(const Lanes& lanes, const Fragment& fragment,
                            const Operand* registers) {
  FragmentBytes bytes;
  const unsigned size = fragment.register_bytes();
  for (unsigned index = 0; index < fragment.registers(); ++index) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      std::memcpy(&bytes[lane][index * size], lanes.bytes(registers[index]) + lane * size, size);
    }
  }
  return bytes;
}

void write_fragment(Lanes& lanes, const Fragment& fragment, const Operand* registers,
                    unsigned count, const FragmentBytes& bytes) {
  const unsigned size = fragment.register_bytes();
  for (unsigned index = 0; index < count; ++index) {
    const unsigned offset = index % fragment.registers() * size;
    for (const unsigned lane : EachLane{lanes.active}) {
      std::memcpy(lanes.bytes(registers[index]) + lane * size, &bytes[lane][offset], size);
    }
  }
}

}  // namespace pmpp::simulator
