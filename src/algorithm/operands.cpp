#include <heddle/algorithm/operands.hpp>

#include "host/text.hpp"

namespace heddle::detail::algorithm {
namespace {

bool overlap(const operand& a, const operand& b) {
  const auto begin = [](const operand& x) { return reinterpret_cast<std::uintptr_t>(x.data); };
  const auto end = [&](const operand& x) { return begin(x) + x.needed * x.element_size; };
  return a.needed != 0 && b.needed != 0 && begin(a) < end(b) && begin(b) < end(a);
}

}  // namespace

void check(const char* algorithm, std::initializer_list<operand> inputs, std::initializer_list<operand> outputs,
           in_place rule) {
  const auto refuse = [&](const auto&... why) { throw error{errc::invalid_argument, concat(algorithm, ": ", why...)}; };
  for (const operand& in : inputs) {
    if (in.size != in.needed) refuse(in.name, " has ", in.size, " elements, but must have ", in.needed);
  }
  for (const operand& out : outputs) {
    if (out.size < out.needed) refuse(out.name, " has ", out.size, " elements, but needs room for ", out.needed);
    for (const operand& in : inputs) {
      if (!overlap(in, out)) continue;
      if (rule == in_place::forbidden) refuse(out.name, " overlaps ", in.name);
      if (in.data != out.data || in.element_size != out.element_size) {
        refuse(out.name, " overlaps ", in.name, "; to work in place they must be the same elements");
      }
    }
    for (const operand* earlier = outputs.begin(); earlier != &out; ++earlier) {
      if (overlap(*earlier, out)) refuse(out.name, " overlaps ", earlier->name);
    }
  }
}

void require_at_most(const char* algorithm, std::size_t count, const char* what, std::size_t most) {
  if (count <= most) return;
  throw error{errc::invalid_argument,
              concat(algorithm, ": there are ", count, " ", what, ", but it can number only ", most)};
}

}  // namespace heddle::detail::algorithm
