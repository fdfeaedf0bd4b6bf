// The kernel of `heddle::matmul`. It uses only public names, so a copy of it can be changed at will.
#pragma once

#include <heddle/heddle.hpp>
#include <heddle/kernel/local_matrix.hpp>

namespace heddle::detail::matrix {

/// A group computes `M` by `N` elements of the product, `K` terms at a time. While it multiplies the tiles of one
/// stage, those of the other stages are on their way from global memory.
template <class A, class B, class Sum, std::size_t M, std::size_t N, std::size_t K, std::size_t Stages>
struct matmul_kernel {
  struct stage {
    local_matrix<A, use::a, M, K> a;
    local_matrix<B, use::b, K, N> b;
  };

  template <class Group, class C, class Finish>
  HEDDLE_FN void operator()(Group group, view<const A, 2> a, view<const B, 2> b, view<C, 2> c, const Finish& finish,
                            stage* stages) const {
    const id<2> origin{group.get_group_id(0) * M, group.get_group_id(1) * N};
    const auto load = [&](std::size_t k, stage& to) {  // past the last term it gives zeros
      joint_matrix_load(group, to.a, a, {origin[0], k});
      return joint_matrix_load(group, to.b, b, {k, origin[1]});
    };

    joint_matrix<Group, Sum, use::accumulator, M, N> sums;
    device_event loaded[Stages];
    HEDDLE_UNROLL
    for (std::size_t s = 0; s != Stages - 1; ++s) loaded[s] = load(s * K, stages[s]);
    std::uint32_t now = 0, spent = Stages - 1;
    for (std::size_t k = 0; k < a.extent(1); k += K) {
      if constexpr (Stages == 1) {
        group_barrier(group);
        load(k, stages[0]).wait();
      } else {
        loaded[0].wait();  // also a barrier, so that the last stage's readers are done
        loaded[Stages - 1] = load(k + (Stages - 1) * K, stages[spent]);
        HEDDLE_UNROLL
        for (std::size_t s = 0; s != Stages - 1; ++s) loaded[s] = loaded[s + 1];
      }
      joint_matrix_mad(group, sums, stages[now].a, stages[now].b, sums);
      spent = now;
      now = now == Stages - 1 ? 0 : now + 1;
    }

    // The tile's store is the faster way out, but would cut a result that a `Sum` cannot hold, such as a scaled
    // integer.
    constexpr bool via_tile = std::same_as<C, Sum> || std::same_as<decltype(finish(std::declval<Sum&>(), origin)), Sum>;
    joint_matrix_apply(group, sums, [&](Sum& sum, std::size_t row, std::size_t column) {
      const id<2> position = origin + id<2>{row, column};
      if (!c.contains(position)) return;
      if (via_tile) sum = static_cast<Sum>(finish(sum, position));
      else c[position] = static_cast<C>(finish(sum, position));
    });
    if constexpr (via_tile) joint_matrix_store(group, sums, c, origin);
  }
};

}  // namespace heddle::detail::matrix
