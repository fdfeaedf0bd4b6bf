// Rewrites one lane's code so that it moves more bytes at once where the lanes' addresses are far apart. A gather takes
// as long for a byte as for a word, and as long for a word as widen/records.hpp takes for four.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// Unrolls the short loops in which each lane walks along its own row, so that several turns' accesses are neighbours.
///
///     for (j = 0; j < n; ++j) sum += a[id * n + j];      for (j = 0; j + 3 < n; j += 4) sum += ...;  and the rest
void unroll_walks_along_rows(Function& f, const Argument& lane, unsigned lanes, optimiser optimise);

/// Turns the accesses to all parts of a 32-bit word into one.
///
///     low = p[2 * i];  high = p[2 * i + 1];      word = the 4 bytes there;  low = word;  high = word >> 16;
void merge_into_words(Function& f, const Argument& lane, unsigned lanes);

}  // namespace heddle::pass
