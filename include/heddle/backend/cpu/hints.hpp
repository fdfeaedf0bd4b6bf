// Facts for the host compiler's optimiser. No hint changes a value.
#pragma once

#include <cstddef>
#include <heddle/collective/shape.hpp>

namespace heddle::detail::cpu::hint {

/// `n`, which is under `Limit`, a power of two. Sums of ids then visibly do not wrap, so that their accesses are
/// consecutive. Without this and `impossible`, g++ 12 and 15 fail tests/machine_code/vector_loops.cpp.
template <auto Limit, class T>
HEDDLE_DETAIL_FN T below(T n) {
  static_assert((Limit & (Limit - 1)) == 0);
  return n % Limit;
}

/// For `if (hint::impossible(condition)) return;`, after which the compiler knows that `condition` is false.
HEDDLE_DETAIL_FN bool impossible(bool condition) { return condition; }

/// The same shape, with extents that are visibly small.
template <class Shape>
HEDDLE_DETAIL_FN Shape small_extents(const Shape& shape) {
  auto extents = shape.extents();
  for_dimensions<Shape::dimensions>([&](int d) { extents[d] = below<2 * max_group_items>(extents[d]); });
  return Shape{extents};
}

/// `n`, hidden from clang 19 until it is about to vectorise. Sooner, it would unroll a short loop into scalar
/// code, which cannot check for overlap. It answers `__builtin_constant_p` only that late, and either answer gives `n`.
HEDDLE_DETAIL_FN std::size_t opaque(std::size_t n) {
#ifdef HEDDLE_DETAIL_CLANG_HOST_PASS
  std::size_t hidden = n;
  asm("" : "+r"(hidden));
  if (__builtin_constant_p(hidden)) return hidden;
#endif
  return n;
}

/// `local`, as if freshly allocated. That holds while it is used through the result alone, and its old contents are
/// not. g++ 12 and 15 then know that no other pointer reaches it, and check for no overlap with it.
[[gnu::noinline, gnu::malloc, gnu::assume_aligned(64)]] inline std::byte* unaliased(std::byte* local) noexcept {
  asm volatile("" : "+r"(local) : : "memory");
  return local;
}

}  // namespace heddle::detail::cpu::hint
