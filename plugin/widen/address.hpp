// Takes apart the lanes' addresses.
#pragma once

#include "widen/lanes.hpp"

namespace heddle::pass {

/// `base + scale * indices`, with a scalar base and signed indices. A gather with 32-bit indices does twice the lanes.
struct indexed_address {
  Value* base;
  Value* indices;
  std::int64_t scale;
  /// The lanes may point into different objects, and `base` serves only those that share the first one's.
  bool has_many_bases = false;
};

indexed_address split_address(lanes& wide, Value* pointer);

}  // namespace heddle::pass
