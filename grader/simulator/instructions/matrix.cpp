// The tensor cores: wmma, mma, ldmatrix and movmatrix.
#include <algorithm>
#include <cmath>
#include <optional>

#include "grader/simulator/instructions/families.hpp"
#include "grader/simulator/instructions/fragment.hpp"
#include "grader/simulator/instructions/scalar.hpp"

namespace pmpp::simulator {
namespace {

using Role = Fragment::Role;

void require_whole_warp(const Instruction& instruction, Lanes& lanes) {
  if (lanes.active == all_lanes) return;
  stop_unsupported(instruction, lanes,
                   "a matrix instruction that not all 32 lanes of a warp execute together, whose "
                   "result CUDA leaves undefined");
}

/// wmma.load and wmma.store. Their first sources are the address and the stride.
struct Transfer {
  Shape shape;
  Role role;
  Type type;
  Space space;
  bool row_major;
  bool stores;
};

void transfer_fragment(const Instruction& instruction, Lanes& lanes) {
  require_whole_warp(instruction, lanes);
  const auto transfer = instruction.options_as<Transfer>();
  const Fragment fragment(transfer.shape, transfer.role, transfer.type);
  const std::uint64_t* bases = lanes.read<std::uint64_t>(instruction.sources[0]);
  const std::int32_t* strides = lanes.read<std::int32_t>(instruction.sources[1]);
  const unsigned at_once = fragment.lines_are_rows() == transfer.row_major ? fragment.run() : 1;
  const unsigned size = at_once * fragment.element_bytes();

  FragmentBytes bytes{};
  if (transfer.stores) bytes = read_fragment(lanes, fragment, instruction.sources + 2);
  for (unsigned element = 0; element < fragment.elements(); element += at_once) {
    const unsigned held_at = element * fragment.element_bytes();
    PerLane<std::uint64_t> addresses;
    std::array<std::byte, warp_size * 16> values;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto [row, column] = fragment.position(lane, element);
      const std::uint64_t stride = strides[lane];
      const std::uint64_t index =
          transfer.row_major ? row * stride + column : column * stride + row;
      addresses[lane] = bases[lane] + instruction.constant + index * fragment.element_bytes();
      std::memcpy(&values[lane * size], &bytes[lane][held_at], size);
    }
    if (transfer.stores) {
      store_lanes(instruction, lanes, transfer.space, addresses, size, values.data());
      continue;
    }
    load_lanes(instruction, lanes, transfer.space, addresses, size, values.data());
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      std::memcpy(&bytes[lane][held_at], &values[lane * size], size);
    }
  }
  write_fragment(lanes, fragment, instruction.destinations, instruction.destination_count, bytes);
}

/// Doubles hold every element, and every sum of integer products, exactly.
using Matrix = std::array<std::array<double, 32>, 32>;

double element_value(std::uint64_t bits, Type type) {
  if (type == Type::tf32) return widen(bits & ~0x1fffULL, Type::f32);
  if (is_float(type)) return widen(bits, type);
  return static_cast<double>(
      static_cast<std::int64_t>(extend(bits, bits_of(type), is_signed(type))));
}

void gather(const Lanes& lanes, const Fragment& fragment, const Operand* registers,
            Matrix& matrix) {
  const FragmentBytes bytes = read_fragment(lanes, fragment, registers);
  const unsigned size = fragment.element_bytes();
  for (unsigned element = 0; element < fragment.elements(); ++element) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &bytes[lane][element * size], size);
      const auto [row, column] = fragment.position(lane, element);
      matrix[row][column] = element_value(bits, fragment.type());
    }
  }
}

/// Its instruction's constant is the number of A's registers.
struct Product {
  Shape shape;
  Type d, a, b, c;
  bool saturates;
};

/// The manual leaves the rounding open. Tensor cores cut single-precision sums short.
std::uint64_t sum_bits(double sum, const Product& product) {
  if (product.d == Type::f32) {
    return narrow(sum, product.d,
                  std::abs(sum) < 0x1p128 ? Rounding::toward_zero : Rounding::nearest);
  }
  if (is_float(product.d)) return narrow(sum, product.d);
  const auto number = static_cast<std::int64_t>(sum);
  return product.saturates ? saturate_integer(number, 32, true) : number;
}

void multiply_fragments(const Instruction& instruction, Lanes& lanes) {
  require_whole_warp(instruction, lanes);
  const auto product = instruction.options_as<Product>();
  const Shape shape = product.shape;
  const Fragment c(shape, Role::sum, product.c);
  const Fragment d(shape, Role::sum, product.d);
  Matrix left;
  Matrix right;
  Matrix sums;
  gather(lanes, {shape, Role::a, product.a}, instruction.sources, left);
  gather(lanes, {shape, Role::b, product.b}, instruction.sources + instruction.constant, right);
  gather(lanes, c, instruction.sources + instruction.source_count - c.registers(), sums);

  FragmentBytes bytes;
  for (unsigned element = 0; element < d.elements(); ++element) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto [row, column] = d.position(lane, element);
      double sum = sums[row][column];
      for (unsigned k = 0; k < shape.k; ++k) {
        // Narrower products are exact without fusing.
        sum = product.d == Type::f64 ? std::fma(left[row][k], right[k][column], sum)
                                     : left[row][k] * right[k][column] + sum;
      }
      const std::uint64_t bits = sum_bits(sum, product);
      std::memcpy(&bytes[lane][element * d.element_bytes()], &bits, d.element_bytes());
    }
  }
  write_fragment(lanes, d, instruction.destinations, instruction.destination_count, bytes);
}

using Square = std::array<std::array<std::uint16_t, 8>, 8>;

void write_square(Lanes& lanes, const Operand& destination, const Square& square, bool transposes) {
  PerLane<std::uint32_t> words;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto element = [&](unsigned place) -> std::uint32_t {
      return transposes ? square[place][lane / 4] : square[lane / 4][place];
    };
    words[lane] = element(lane % 4 * 2) | element(lane % 4 * 2 + 1) << 16;
  }
  lanes.write<std::uint32_t>(destination, words);
}

struct SquareLoad {
  Space space;
  bool transposes;
};

/// ldmatrix: each of the first 8, 16 or 32 lanes names one row.
void load_squares(const Instruction& instruction, Lanes& lanes) {
  require_whole_warp(instruction, lanes);
  const auto load = instruction.options_as<SquareLoad>();
  PerLane<std::uint64_t> addresses = read_extended(lanes, instruction.sources[0], Type::u64);
  for (std::uint64_t& address : addresses) address += instruction.constant;
  std::array<Square, 4> squares;
  lanes.active = all_lanes >> (warp_size - 8 * instruction.destination_count);
  load_lanes(instruction, lanes, load.space, addresses, sizeof(Square::value_type), squares.data());
  lanes.active = all_lanes;
  for (unsigned index = 0; index < instruction.destination_count; ++index) {
    write_square(lanes, instruction.destinations[index], squares[index], load.transposes);
  }
}

void transpose_square(const Instruction& instruction, Lanes& lanes) {
  require_whole_warp(instruction, lanes);
  Square square;
  std::memcpy(&square, lanes.bytes(instruction.sources[0]), sizeof square);
  write_square(lanes, instruction.destinations[0], square, true);
}

struct Form {
  std::string_view opcode;
  std::string_view name;
  Shape shape;
  unsigned input_bytes;
};

// Sparse, 1-bit and 4-bit forms, and the half-precision m8n8k4, are unsupported.
constexpr Form forms[] = {
    {"wmma", "m16n16k16", {16, 16, 16}, 1 | 2}, {"wmma", "m32n8k16", {32, 8, 16}, 1 | 2},
    {"wmma", "m8n32k16", {8, 32, 16}, 1 | 2},   {"wmma", "m16n16k8", {16, 16, 8}, 4},
    {"wmma", "m8n8k4", {8, 8, 4}, 8},           {"mma", "m8n8k4", {8, 8, 4}, 8},
    {"mma", "m16n8k4", {16, 8, 4}, 4},          {"mma", "m16n8k8", {16, 8, 8}, 2 | 4},
    {"mma", "m16n8k16", {16, 8, 16}, 1 | 2},    {"mma", "m8n8k16", {8, 8, 16}, 1},
    {"mma", "m16n8k32", {16, 8, 32}, 1},
};

const Form& take_form(Decoder& decoder) {
  for (const Form& form : forms) {
    if (form.opcode == decoder.opcode() && decoder.take(form.name)) return form;
  }
  decoder.unsupported();
}

Type take_input_type(Decoder& decoder, const Form& form) {
  const Type type =
      take_type_among(decoder, {Type::s8, Type::u8, Type::f16, Type::bf16, Type::tf32, Type::f64});
  if ((size_of(type) & form.input_bytes) == 0) decoder.unsupported();
  return type;
}

Type take_sum_type(Decoder& decoder, const Form& form) {
  if (form.input_bytes == 8) return take_type_among(decoder, {Type::f64});
  return take_type_among(decoder, {Type::s32, Type::f16, Type::f32});
}

/// Checks that an operand has a fragment's registers, and returns their type.
Type register_type(const Decoder& decoder, std::size_t index, Shape shape, Role role, Type type) {
  const Fragment fragment(shape, role, type);
  // wmma's half-precision inputs always have eight registers, which later GPUs fill with copies.
  const bool padded = decoder.opcode() == "wmma" && type == Type::f16 && role != Role::sum;
  const ptx::Operand& operand = decoder.operand(index);
  if (operand.kind != ptx::Operand::Kind::vector ||
      operand.elements.size() != (padded ? 8 : fragment.registers())) {
    decoder.unsupported();
  }
  if (type == Type::f32 || type == Type::f64) return type;
  return Type::b32;
}

void decode_transfer(Decoder& decoder, bool stores) {
  const Form& form = take_form(decoder);
  const unsigned role =
      stores ? 2 + take_required(decoder, {"d"}) : take_required(decoder, {"a", "b", "c"});
  Transfer transfer{.shape = form.shape, .role = static_cast<Role>(role), .stores = stores};
  transfer.type =
      transfer.role == Role::sum ? take_sum_type(decoder, form) : take_input_type(decoder, form);
  transfer.space = decoder.take_space();
  transfer.row_major = take_required(decoder, {"row", "col"}) == 0;

  decoder.address_source(stores ? 0 : 1, transfer.space);
  if (decoder.operand_count() > 2) {
    decoder.source(2, Type::s32);
  } else {
    const Fragment fragment(form.shape, transfer.role, transfer.type);
    decoder.literal_source(transfer.row_major ? fragment.columns() : fragment.rows(), Type::s32);
  }
  const Type registers =
      register_type(decoder, stores ? 1 : 0, form.shape, transfer.role, transfer.type);
  stores ? decoder.source(1, registers) : decoder.destination(0, registers);
  decoder.instruction.set_options(transfer);
  decoder.instruction.handler = transfer_fragment;
}

void decode_product(Decoder& decoder) {
  const Form& form = take_form(decoder);
  const Shape shape = form.shape;
  // A fragment is the same whichever way its matrix lay in memory.
  take_required(decoder, {"row", "col"});
  take_required(decoder, {"row", "col"});
  Product product{
      .shape = shape, .d = take_sum_type(decoder, form), .a = Type::f16, .b = Type::f16};
  const bool names_inputs = decoder.opcode() == "mma" || !is_float(product.d) ||
                            decoder.has("bf16") || decoder.has("tf32") || decoder.has("f64");
  if (names_inputs) {
    product.a = take_input_type(decoder, form);
    product.b = take_input_type(decoder, form);
  }
  product.c = take_sum_type(decoder, form);
  product.saturates = product.d == Type::s32 && decoder.take("satfinite");
  if (product.d == Type::f64) decoder.take("rn");
  if (decoder.operand_count() != 4 || (size_of(product.a) & form.input_bytes) == 0 ||
      is_float(product.a) != is_float(product.d) || is_float(product.b) != is_float(product.d) ||
      is_float(product.c) != is_float(product.d)) {
    decoder.unsupported();
  }

  decoder.destination(0, register_type(decoder, 0, shape, Role::sum, product.d));
  decoder.source(1, register_type(decoder, 1, shape, Role::a, product.a));
  decoder.source(2, register_type(decoder, 2, shape, Role::b, product.b));
  decoder.source(3, register_type(decoder, 3, shape, Role::sum, product.c));
  Instruction& instruction = decoder.instruction;
  instruction.constant = decoder.operand(1).elements.size();
  instruction.set_options(product);
  instruction.handler = multiply_fragments;
  instruction.flops = 2 * shape.m * shape.n * shape.k / warp_size;
  instruction.precision = Precision::tensor;
}

void decode_square(Decoder& decoder, bool loads) {
  take_required(decoder, {"m8n8"});
  take_required(decoder, {"b16"});
  const bool transposes = decoder.take("trans");
  if (!loads) {
    if (!transposes) decoder.unsupported();
    list_operands(decoder, Type::b32, {Type::b32});
    decoder.instruction.handler = transpose_square;
    return;
  }
  const unsigned count = 1U << take_required(decoder, {"x1", "x2", "x4"});
  if (decoder.operand(0).elements.size() != count) decoder.unsupported();
  const SquareLoad load{decoder.take_space(), transposes};
  decoder.destination(0, Type::b32);
  decoder.address_source(1, load.space);
  decoder.instruction.set_options(load);
  decoder.instruction.handler = load_squares;
}

}  // namespace

bool decode_matrix(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "ldmatrix" || opcode == "movmatrix") {
    decode_square(decoder, opcode == "ldmatrix");
  } else if (opcode == "mma" || (opcode == "wmma" && decoder.take("mma"))) {
    decode_product(decoder);
  } else if (opcode == "wmma") {
    decode_transfer(decoder, take_required(decoder, {"load", "store"}) == 1);
  } else {
    return false;
  }
  take_required(decoder, {"sync"});
  decoder.take("aligned");
  return true;
}

}  // namespace pmpp::simulator
