// Finds loads, or stores, of neighbouring elements that one item can make at once, such as the fields of a struct.
//
//     x = p[i].x;  p[i].x = 0;  z = p[i].z;      the loads {x, -, z, -}, made at the first of them
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// Accesses of one size in one block. Loads may move up to the first of them, and stores down to the last.
struct neighbours {
  /// In the order of their addresses, with null for a gap. The first is no gap.
  SmallVector<Instruction*, 8> fields;
  /// The one at which all are made.
  Instruction* anchor;

  unsigned index_of(const Instruction* access) const { return find(fields, access) - fields.begin(); }
  unsigned used() const { return fields.size() - count(fields, nullptr); }
  /// The fields up to the last that is used.
  unsigned span() const;
};

/// `window` gives the number of fields in a set with that access, or 0 if it is to be in none.
std::vector<neighbours> find_neighbours(Function& f, function_ref<unsigned(const Instruction&)> window);

}  // namespace heddle::pass
