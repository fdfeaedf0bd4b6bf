#include <heddle/algorithm/matmul_operands.hpp>

#include "host/text.hpp"

namespace heddle::detail::matrix {
namespace {

std::size_t rows(const region& m) { return m.shape.extents[1]; }
std::size_t columns(const region& m) { return m.shape.extents[2]; }

/// Exact, so that blocks of one matrix may lie side by side.
bool share_a_byte(const region& one, const region& other) {
  if (one.shape.extents.size() == 0 || other.shape.extents.size() == 0) return false;
  const auto start = [](const region& m, std::size_t row) {
    return reinterpret_cast<std::uintptr_t>(m.data) + row * m.row_pitch;
  };
  const auto end = [&](const region& m, std::size_t row) { return start(m, row) + columns(m) * m.element_size; };
  if (end(one, rows(one) - 1) <= start(other, 0) || end(other, rows(other) - 1) <= start(one, 0)) return false;
  for (std::size_t i = 0, j = 0; i < rows(one) && j < rows(other);) {
    if (end(one, i) <= start(other, j)) ++i;
    else if (end(other, j) <= start(one, i)) ++j;
    else return true;
  }
  return false;
}

}  // namespace

void check_product(const queue& q, const region& a, const region& b, const region& c) {
  const auto refuse = [](const auto&... why) { throw error{errc::invalid_argument, concat("matmul: ", why...)}; };
  for (const region* operand : {&a, &b, &c}) {
    if (operand->owner != nullptr) operand->owner->require_usable_on(q);
  }
  if (columns(a) != rows(b))
    refuse("a is ", a.shape, " and b is ", b.shape, ", but b needs a row for each column of a");
  if (rows(c) != rows(a) || columns(c) != columns(b)) {
    refuse("c is ", c.shape, ", but the product is ", rows(a), "x", columns(b));
  }
  if (share_a_byte(a, c)) refuse("c overlaps a");
  if (share_a_byte(b, c)) refuse("c overlaps b");
}

}  // namespace heddle::detail::matrix
