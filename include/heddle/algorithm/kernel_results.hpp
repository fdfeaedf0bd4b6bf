// A flat kernel's results as a sequence that the reductions can read.
#pragma once

#include <heddle/backend/cpu/vector_loops.hpp>
#include <heddle/launch/bound_kernel.hpp>

namespace heddle::detail::algorithm {

/// Calls a bound kernel, and gives what it returns as a T.
template <class T, class Body>
struct result_of_kernel;

template <class T, class Kernel, class... Arguments>
struct result_of_kernel<T, bound_kernel<kernel_form::flat, Kernel, Arguments...>> {
  bound_kernel<kernel_form::flat, Kernel, Arguments...> body;

  template <int N>
  HEDDLE_DETAIL_FN T operator()(id<N> position) const {
    if constexpr (signature_mismatch<Kernel, id<N>, received_as<Arguments>...>) {
      explain_mismatch<kernel_form::flat, Kernel, id<N>, received_as<Arguments>...>();
      return zeroed<T>().value;
    } else {
      const auto call = [&]() HEDDLE_DETAIL_FLATTEN {
        return body.kernel(position, received(static_cast<const Arguments&>(body).value, nullptr)...);
      };
      constexpr bool converts = requires { static_cast<T>(call()); };
      static_assert(converts, "heddle: parallel_reduce's kernel must return a value of the output's type");
      if constexpr (converts) return static_cast<T>(call());
      else return zeroed<T>().value;
    }
  }
};

/// Divides by a product with the reciprocal. A GPU has no instruction for it, and the branches of its routine would
/// keep an item's loads from being in flight together.
class divisor {
public:
  divisor() = default;
  explicit divisor(std::uint64_t value) : value_{value}, reciprocal_{UINT64_MAX / value} {}

  /// Gives the remainder, and leaves the quotient in `x`.
  HEDDLE_DETAIL_FN std::uint64_t divide(std::uint64_t& x) const {
    const auto low = [](std::uint64_t word) { return word & UINT32_MAX; };
    const std::uint64_t first = (x >> 32) * low(reciprocal_) + (low(x) * low(reciprocal_) >> 32);
    const std::uint64_t second = low(x) * (reciprocal_ >> 32) + low(first);
    const std::uint64_t estimate = (x >> 32) * (reciprocal_ >> 32) + (first >> 32) + (second >> 32);  // at most 1 short
    const std::uint64_t remainder = x - estimate * value_;
    x = estimate + (remainder >= value_ ? 1 : 0);
    return remainder >= value_ ? remainder - value_ : remainder;
  }

private:
  std::uint64_t value_ = 1, reciprocal_ = UINT64_MAX;
};

/// `f(position)` over a range that is not empty, in row-major order. Each read is a call.
template <class T, int N, class F>
class results_over {
public:
  results_over(const range<N>& extents, const F& f) : f_{f}, extents_{extents} {
    for (int d = 1; d < N; ++d) divisors_[d] = divisor{extents[d]};
  }

  HEDDLE_DETAIL_FN T operator[](std::size_t i) const { return f_(position_of(i)); }
  HEDDLE_DETAIL_FN results_over operator+(std::size_t i) const {
    results_over rest = *this;
    rest.first_ += i;
    return rest;
  }

  /// For a CPU: cuts the first `count` into runs of at most `most` within a row. A vector loop calls
  /// `take(place in the run, result)`, and `finish(length)` follows each run.
  template <class Take, class Finish>
  HEDDLE_DETAIL_FN void in_runs(std::size_t count, std::size_t most, const Take& take, const Finish& finish) const {
    for (id<N> start = position_of(0); count != 0; advance(start, extents_)) {
      const std::size_t first = start[N - 1], length = lesser(lesser(extents_[N - 1] - first, count), most);
      cpu::vector_loop(0, length, [&](std::size_t j) HEDDLE_DETAIL_FLATTEN {
        id<N> position = start;
        position[N - 1] = first + j;
        take(j, f_(position));
      });
      finish(length);
      count -= length;
      start[N - 1] += length - 1;
    }
  }

private:
  HEDDLE_DETAIL_FN id<N> position_of(std::size_t i) const {
    id<N> position;
    std::uint64_t rest = first_ + i;
    if constexpr (N > 2) position[2] = divisors_[2].divide(rest);
    if constexpr (N > 1) position[1] = divisors_[1].divide(rest);
    position[0] = rest;
    return position;
  }

  F f_;
  range<N> extents_;
  divisor divisors_[N];
  std::size_t first_ = 0;
};

}  // namespace heddle::detail::algorithm
