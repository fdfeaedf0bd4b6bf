// Loops over independent items that the compiler's own vectoriser would leave scalar: those of flat kernels, and the
// group form's.
#pragma once

#include <heddle/backend/cpu/widened/kernel.hpp>

namespace heddle::detail::cpu {

/// Calls an `F` for each position in a box of `N` dimensions.
template <int N, class F>
class widened_loop {
public:
  /// The longest row.
  static constexpr std::uint32_t capacity = N == 1 ? 1 << 16 : max_group_items;

  /// What the rows must be multiples of; 0 if the plug-in expects no gain.
  HEDDLE_DETAIL_FN static std::uint32_t row_multiple() {
    const std::uint32_t multiple = heddle_row_multiple(reinterpret_cast<const void*>(&item), &description);
    return multiple != 0 && best_isa() >= least_widened_isa ? multiple : 0;
  }

  /// `box` is not empty. Nothing changes `f` meanwhile.
  HEDDLE_DETAIL_FN static void run(const range<N>& box, const F& f) {
    best_entry<widened_loop, const F*, range<N>>()(&f, box);
  }

  template <isa Isa>
  HEDDLE_DETAIL_FN static void execute([[maybe_unused]] const F* f, [[maybe_unused]] range<N> box) {
    if constexpr (Isa >= least_widened_isa) {
      heddle_run_group(reinterpret_cast<const void*>(&item), &description, row_lengths::whole_vectors, f, f, nullptr,
                       nullptr, along(0, box), along(1, box), along(2, box));
    }
  }

private:
  static constexpr kernel_description description{0, capacity, 0, N > 1 ? 0 : 1, N > 2 ? 0 : 1, vector_math_version};

  static void item(const F& f, const F&, std::byte*, void*, std::uint32_t, std::uint32_t, std::uint32_t,
                   std::uint32_t x, std::uint32_t y, std::uint32_t z, std::uint32_t) {
    f(from_axes<id<N>>(x, y, z));
  }
};

}  // namespace heddle::detail::cpu
