// Arithmetic on addresses. LLVM's ScalarEvolution gives up on most 32-bit indices: it may not use the promise that one
// does not overflow, which holds wherever the access is made.
#pragma once

#include <map>

#include "ir.hpp"

namespace heddle::pass {

/// The constant that a multiplication or a left shift multiplies by.
std::optional<std::int64_t> constant_factor(const Instruction& i);

/// The address of a load or a store, as a constant and a sum of multiples of other values.
///
///     &a[i + 2].y      a + 8 * sext(i) + 20
class linear_address {
public:
  explicit linear_address(Instruction& access);

  /// The bytes from `other` to this, if that is a small constant whenever both accesses are made.
  std::optional<std::int64_t> distance_from(const linear_address& other) const;

private:
  enum class extension { none, sign, zero };

  void add(Value* value, extension how, std::uint64_t factor, unsigned depth);

  const DataLayout* layout_;
  std::map<std::pair<Value*, extension>, std::uint64_t> terms_;
  std::uint64_t constant_ = 0;
};

}  // namespace heddle::pass
