// The CPU's collectives as one thread computes them, over anything that can be indexed. Known operators on numbers
// take vector code; any other operator meets its operands strictly in order.
#pragma once

#include <heddle/backend/cpu/isa.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>
#include <heddle/backend/cpu/widened/markers.hpp>
#include <heddle/collective/team.hpp>
#include <heddle/collective/values.hpp>
#include <heddle/core/operators.hpp>
#include <utility>
#include <vector>

namespace heddle::detail::cpu {

/// Sixteen bytes of T: the vector register that every CPU has.
template <class T>
struct narrow {
  typedef T vector __attribute__((vector_size(16)));  // NOLINT(modernize-use-using): an alias drops the attribute
};

/// A known operator that means the same on vectors.
template <class Op, class T>
concept vector_operator = known_operator<Op, T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
                          !operator_of<Op, logical_and, T> && !operator_of<Op, logical_or, T>;

/// Its form that takes any operands.
template <template <class> class Family, class T>
HEDDLE_DETAIL_FN Family<void> untyped(const Family<T>&) {
  return {};
}

/// Combines the first `count` values, a multiple of `Lanes`, in that many independent partial results.
template <std::size_t Lanes, class T, class In, class Op>
HEDDLE_DETAIL_FN T reduce_vectors(const In& in, std::size_t count, const Op& op) {
  T partial[Lanes];
  vector_loop(0, Lanes, [&](std::size_t l) { partial[l] = static_cast<T>(in[l]); });
  for (std::size_t i = Lanes; i < count; i += Lanes) {
    vector_loop(0, Lanes, [&](std::size_t l) { partial[l] = op(partial[l], static_cast<T>(in[i + l])); });
  }
  // Written out as vectors, since compilers unroll so short a tree into scalar code.
  constexpr std::size_t vectors = sizeof partial / 16;
  typename narrow<T>::vector tree[vectors];
  __builtin_memcpy(tree, partial, sizeof partial);
  HEDDLE_UNROLL
  for (std::size_t v = vectors - 1; v > 0; --v) tree[v / 2] = untyped(op)(tree[v / 2], tree[v]);
  if constexpr (sizeof(T) == 8) return op(T{tree[0][0]}, T{tree[0][1]});
  else return op(op(T{tree[0][0]}, T{tree[0][2]}), op(T{tree[0][1]}, T{tree[0][3]}));
}

/// `in[0]` to `in[count - 1]` combined; `count` is not 0.
template <class T, class In, class Op>
HEDDLE_DETAIL_FN T reduce_sequence(const In& in, std::size_t count, const Op& op) {
  T result = static_cast<T>(in[0]);
  std::size_t done = 1;
  // The compiler vectorises an integer loop by itself, but may not reorder floats.
  if constexpr (vector_operator<Op, T> && real<T>) {
    if (count >= 32) result = reduce_vectors<32, T>(in, done = count - count % 32, op);
    else if (count >= 8) result = reduce_vectors<8, T>(in, done = count - count % 8, op);
  }
  for (std::size_t i = done; i < count; ++i) result = detail::combine(op, result, static_cast<T>(in[i]));
  return result;
}

/// The running sums of `count` 32-bit values, a multiple of eight, in AVX2's vectors. It adds in the same order as
/// `scan_vectors`.
template <scan_kind Kind, class T>
struct wide_sums {
  template <isa>
  HEDDLE_DETAIL_FN static void execute(const T* in, T* out, std::size_t count, T* running) {
    typedef T vector __attribute__((vector_size(32)));    // NOLINT(modernize-use-using): as above
    const vector zero = neutral<plus<>, T>() - vector{};  // subtracting +0 broadcasts a value with its sign
    vector carry = *running - vector{};
    HEDDLE_DETAIL_GCC_PRAGMA("GCC unroll 2")
    for (std::size_t i = 0; i < count; i += 8) {
      vector x;
      __builtin_memcpy(&x, in + i, sizeof x);
      x += __builtin_shufflevector(zero, x, 3, 8, 9, 10, 7, 12, 13, 14);  // within each half, which is cheaper
      x += __builtin_shufflevector(zero, x, 0, 1, 8, 9, 4, 5, 12, 13);
      const vector halves = __builtin_shufflevector(x, x, 3, 3, 3, 3, 7, 7, 7, 7);
      x += __builtin_shufflevector(zero, halves, 0, 1, 2, 3, 8, 9, 10, 11);
      if constexpr (Kind == scan_kind::exclusive) x = __builtin_shufflevector(zero, x, 7, 8, 9, 10, 11, 12, 13, 14);
      x += carry;
      __builtin_memcpy(out + i, &x, sizeof x);
      carry += halves + __builtin_shufflevector(halves, halves, 4, 5, 6, 7, 0, 1, 2, 3);
    }
    *running = carry[0];
  }
};

/// Scans 32-bit values, two vectors a step so that fewer steps wait for the carry. Gives how many values it did.
template <scan_kind Kind, class T, class In, class Out, class Op>
HEDDLE_DETAIL_FN std::size_t scan_vectors(const In& in, const Out& out, std::size_t count, T& running, const Op& op) {
  constexpr bool are_arrays = std::convertible_to<In, const T*> && std::same_as<Out, T*>;
  const std::size_t whole = count - count % 8;
#ifdef HEDDLE_DETAIL_DISPATCH
  if constexpr (are_arrays && operator_of<Op, plus, T>) {
    if (whole > 64 && best_isa() != isa::baseline) {
      // Through a pointer, as clang 22 refuses to call a wider target from a flattened function.
      auto* const sums = compiled_for<isa::avx2>::call<wide_sums<Kind, T>, const T*, T*, std::size_t, T*>;
      sums(in, out, whole, &running);
      return whole;
    }
  }
#endif
  using vector = typename narrow<T>::vector;
  const auto apply = untyped(op);
  const T none = neutral<Op, T>();
  const vector nones = {none, none, none, none};
  const auto shifted = [](vector before, vector x) { return __builtin_shufflevector(before, x, 3, 4, 5, 6); };
  const auto last = [](vector x) { return __builtin_shufflevector(x, x, 3, 3, 3, 3); };
  const auto scanned = [&](std::size_t i) {
    vector x;
    if constexpr (are_arrays) __builtin_memcpy(&x, in + i, sizeof x);
    else x = vector{in[i], in[i + 1], in[i + 2], in[i + 3]};
    x = apply(shifted(nones, x), x);
    return apply(__builtin_shufflevector(nones, x, 0, 1, 4, 5), x);
  };
  vector carry = {running, running, running, running};
  const auto store = [&](std::size_t i, vector before, vector x) {
    const vector result = apply(carry, Kind == scan_kind::inclusive ? x : shifted(before, x));
    if constexpr (are_arrays) __builtin_memcpy(out + i, &result, sizeof result);
    else vector_loop(0, 4, [&](std::size_t k) { out[i + k] = result[k]; });
  };
  for (std::size_t i = 0; i < whole; i += 8) {
    const vector low = scanned(i);
    const vector high = apply(last(low), scanned(i + 4));
    store(i, nones, low);
    store(i + 4, low, high);
    carry = apply(carry, last(high));
  }
  running = carry[0];
  return whole;
}

/// Scans `count` values, in place or not, and gives the total. Without `init`, `count` is not 0.
template <class T, scan_kind Kind, class In, class Out, class Init, class Op>
HEDDLE_DETAIL_FN T scan_sequence(const In& in, const Out& out, std::size_t count, const Init& init, const Op& op) {
  using result = std::remove_reference_t<decltype(out[0])>;
  if constexpr (!std::same_as<Init, no_init>) {
    T running = init;
    std::size_t i = 0;
    // Fibers' columns gain nothing from vectors, but must round as arrays do.
    if constexpr (vector_operator<Op, T> && sizeof(T) == 4 && std::same_as<std::remove_cvref_t<decltype(in[0])>, T> &&
                  std::same_as<result, T>) {
      i = scan_vectors<Kind>(in, out, count, running, op);
    }
    for (; i < count; ++i) {
      const T through = detail::combine(op, running, static_cast<T>(in[i]));
      out[i] = static_cast<result>(Kind == scan_kind::inclusive ? through : running);
      running = through;
    }
    return running;
  } else if constexpr (known_operator<Op, T> || Kind == scan_kind::exclusive) {
    const T total = scan_sequence<T, Kind>(in, out, count, neutral<Op, T>(), op);
    if constexpr (Kind == scan_kind::exclusive && !integer<T>) out[0] = static_cast<result>(identity<Op, T>());
    return total;
  } else {
    T running = static_cast<T>(in[0]);
    out[0] = static_cast<result>(running);
    for (std::size_t i = 1; i < count; ++i) {
      running = detail::combine(op, running, static_cast<T>(in[i]));
      out[i] = static_cast<result>(running);
    }
    return running;
  }
}

/// A stable merge sort. Not inlined: it gains nothing from being compiled for each instruction set.
template <class In, class Out, class Less>
[[gnu::noinline]] void sort_sequence(const In& in, const Out& out, std::size_t count, const Less& before) {
  HEDDLE_DETAIL_ONE_LANE_AT_A_TIME;
  using element = slot<std::remove_cvref_t<decltype(out[0])>>;
  std::vector<element> halves(2 * count);
  element* from = halves.data();
  element* to = from + count;
  for (std::size_t i = 0; i < count; ++i) from[i].value = in[i];
  for (std::size_t run = 1; run < count; run *= 2, std::swap(from, to)) {
    for (std::size_t first = 0; first < count; first += 2 * run) {
      const std::size_t middle = lesser(first + run, count);
      const std::size_t last = lesser(middle + run, count);
      for (std::size_t i = first, left = first, right = middle; i < last; ++i) {
        const bool takes_right = left == middle || (right < last && before(from[right].value, from[left].value));
        to[i] = from[takes_right ? right++ : left++];
      }
    }
  }
  for (std::size_t i = 0; i < count; ++i) out[i] = from[i].value;
}

/// Bit i is `truth(i)`, for `count` of at most `Width`.
template <std::uint32_t Width, class Truth>
HEDDLE_DETAIL_FN lane_mask<Width> pack_bits(std::size_t count, const Truth& truth) {
  constexpr std::size_t bytes = Width < 16 ? 16 : Width;
  alignas(16) unsigned char flags[bytes] = {};
  vector_loop(0, count, [&](std::size_t i) { flags[i] = truth(i) ? 1 : 0; });
  std::uint64_t bits = 0;
#ifdef __SSE2__
  using vector_of_words = short __attribute__((vector_size(16)));
  using vector_of_bytes = char __attribute__((vector_size(16)));
  for (std::size_t i = 0; i < bytes; i += 16) {
    vector_of_words chunk;
    __builtin_memcpy(&chunk, flags + i, sizeof chunk);
    bits |= static_cast<std::uint64_t>(__builtin_ia32_pmovmskb128(reinterpret_cast<vector_of_bytes>(chunk << 7))) << i;
  }
#else
  for (std::size_t i = 0; i < bytes; i += 8) {
    std::uint64_t chunk = 0;
    for (std::size_t b = 0; b < 8; ++b) chunk |= std::uint64_t{flags[i + b]} << (8 * b);
    bits |= (chunk * 0x0102040810204080 >> 56) << i;  // the product gathers the eight low bits in the top byte
  }
#endif
  return lane_mask<Width>{bits};
}

/// Bit i is whether `numbers[i]` is not zero, for all of `Width`. For 32-bit numbers it has less latency than
/// `pack_bits`, which counts after the mispredicted end of each loop over a mask.
template <std::uint32_t Width, class T>
HEDDLE_DETAIL_FN lane_mask<Width> pack_nonzero(const T* numbers) {
#ifdef __SSE2__
  if constexpr (builtin_number<T> && sizeof(T) == 4 && Width % 16 == 0) {
    const auto zeros = [&](std::size_t i) {
      typename narrow<std::conditional_t<real<T>, T, int>>::vector x;
      __builtin_memcpy(&x, numbers + i, sizeof x);
      return x == 0;
    };
    std::uint64_t bits = 0;
    HEDDLE_UNROLL
    for (std::size_t i = 0; i < Width; i += 16) {
      const auto bytes = __builtin_ia32_packsswb128(__builtin_ia32_packssdw128(zeros(i), zeros(i + 4)),
                                                    __builtin_ia32_packssdw128(zeros(i + 8), zeros(i + 12)));
      bits |= static_cast<std::uint64_t>(__builtin_ia32_pmovmskb128(bytes)) << i;
    }
    return lane_mask<Width>{~bits};
  }
#endif
  return pack_bits<Width>(Width, [&](std::size_t i) { return static_cast<bool>(numbers[i]); });
}

}  // namespace heddle::detail::cpu
