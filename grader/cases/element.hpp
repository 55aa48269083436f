#pragma once

#include <string>

#include "grader/problems/problem.hpp"

// Array elements whose type is known only at run time.
namespace pmpp {

struct TypeFacts {
  std::size_t bytes;
  const char* c_name;
  const char* npy_name;
  bool is_real;
};

const TypeFacts& facts_of(Type type);

double read_element(const void* array, Type type, std::size_t index);
/// Integers are rounded to the nearest.
void write_element(void* array, Type type, std::size_t index, double value);
/// With just enough digits to tell it from its neighbours.
std::string format_element(double value, Type type);

std::size_t element_count(const Extents& extents);
/// "[2][5]" for a flat index.
std::string format_index(const Extents& extents, std::size_t index);

}  // namespace pmpp
