// Arithmetic on addresses. LLVM's ScalarEvolution gives up on most 32-bit indices: it may not use the promise that one
// does not overflow, which holds wherever the access is made.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <map>

#include "ir.hpp"

namespace heddle::pass {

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

/// How far an address moves at a time: `bytes` times all of `factors`, which stay the same.
struct address_step {
  std::int64_t bytes = 0;
  SmallVector<Value*, 2> factors;
};

/// From one turn of `loop` to the next. It is only a guess, as it takes no account of overflow.
std::optional<address_step> guess_step(Value* address, const Loop& loop);
/// The same, for when the values that `is_counter` picks grow by one.
std::optional<address_step> guess_step(Value* value, function_ref<bool(const Value*)> is_counter, unsigned depth = 0);

}  // namespace heddle::pass
