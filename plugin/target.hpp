// What the processor that a function is compiled for can do with vectors.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include "ir.hpp"

namespace heddle::pass {

struct target {
  enum class vectors { bits128, avx2, avx512 };

  vectors level = vectors::bits128;
  /// The minor version of a glibc whose vector math functions may be called; 0 for none.
  unsigned glibc_minor = 0;

  static target of(const Function& f, unsigned glibc_minor) {
    const StringRef features = f.getFnAttribute("target-features").getValueAsString();
    const auto has = [&](StringRef name) { return is_contained(split(features, ','), name); };
    vectors level = has("+avx2") ? vectors::avx2 : vectors::bits128;
    if (has("+avx512bw") && has("+avx512dq") && has("+avx512vl")) level = vectors::avx512;
    return {level, has("+sse2") ? glibc_minor : 0};
  }

  bool is_avx512() const { return level == vectors::avx512; }
  unsigned registers() const { return is_avx512() ? 32 : 16; }
  unsigned bits() const { return 128U << static_cast<unsigned>(level); }

  // For elements of `size` bytes.
  bool has_masked_access(std::uint64_t size) const { return is_avx512() || has_gather(size); }
  bool has_gather(std::uint64_t size) const { return level >= vectors::avx2 && size >= 4; }
  bool has_scatter(std::uint64_t size) const { return is_avx512() && size >= 4; }
};

inline bool is_widened_for_avx512(const Function& f) {
  return f.getName().contains(".widened") && target::of(f, 0).is_avx512();
}

}  // namespace heddle::pass
