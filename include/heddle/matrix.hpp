// Matrix tiles for kernels, and the product of whole matrices.
#pragma once

#include <heddle/algorithm/matmul.hpp>
#include <heddle/algorithm/matmul_operands.hpp>
#include <heddle/algorithm/matmul_tilings.hpp>

namespace heddle {
namespace detail::matrix {

struct unchanged {
  template <class Sum>
  HEDDLE_DETAIL_FN Sum operator()(Sum sum, const id<2>&) const {
    return sum;
  }
};

/// A file's kernels for one of its back ends.
template <class Backends, class Launcher>
struct only_on : backend_list<Launcher> {};

template <class A, class B, class Tiling>
using kernel_for = matmul_kernel<A, B, sum_of<A>, Tiling::rows, Tiling::columns, Tiling::terms, Tiling::stages>;

template <class A, class B, class Tiling>
constexpr std::size_t local_bytes(Tiling) {
  return Tiling::stages * sizeof(typename kernel_for<A, B, Tiling>::stage);
}

template <class Only, class Tiling, class A, class B, class C, class Finish>
void launch_tiling(Tiling, const queue& q, view<const A, 2> a, view<const B, 2> b, view<C, 2> c, const Finish& finish) {
  using kernel = kernel_for<A, B, Tiling>;
  const grid groups{Tiling::tiles(c.extents()), fixed<1, Tiling::items>, min_occupancy<Tiling::occupancy>};
  q.parallel_for_work_group<Only>(groups, named("matmul", kernel{}), a, b, c, finish,
                                  local_memory<typename kernel::stage[Tiling::stages]>());
}

template <class Only, class Tiling, class... Smaller, class A, class B, class C, class Finish>
void launch_best(tilings<Tiling, Smaller...>, const queue& q, view<const A, 2> a, view<const B, 2> b, view<C, 2> c,
                 const Finish& finish) {
  if constexpr (sizeof...(Smaller) != 0) {
    const device own = q.get_device();
    if (local_bytes<A, B>(Tiling{}) > own.info().max_local_memory ||
        Tiling::is_wasteful(c.extents(), own.info().compute_units)) {
      return matrix::launch_best<Only>(tilings<Smaller...>{}, q, a, b, c, finish);
    }
  }
  matrix::launch_tiling<Only>(Tiling{}, q, a, b, c, finish);
}

}  // namespace detail::matrix

/// Queues `c = a * b`, for buffers or views of any size and pitch.
///
/// The factors' elements are those of a `joint_matrix`, and are summed as there. Each element of `c` is then set to
/// `finish(sum, position)`, which may read that element's old value.
template <class Backends = detail::compiled_backends, detail::matrix::operand A, detail::matrix::operand B,
          detail::matrix::operand C, class Finish = detail::matrix::unchanged>
  requires detail::writable_memory<C>
void matmul(const queue& q, const A& a, const B& b, C&& c, const Finish& finish = {}) {
  namespace matrix = detail::matrix;
  using element = detail::value_of<const A>;
  matrix::check_product(q, detail::region_of(a), detail::region_of(b), detail::region_of(c));
  const view<const element, 2> left = detail::view_of(a);
  const view<const detail::value_of<const B>, 2> right = detail::view_of(b);
  const bool compiled = Backends::visit(detail::backend_of(q), [&]<class Launcher>(Launcher) {
    matrix::launch_best<matrix::only_on<Backends, Launcher>>(
        matrix::tilings_for(std::type_identity<Launcher>{}, element{}), q, left, right, detail::view_of(c), finish);
  });
  if (!compiled) {
    detail::throw_not_compiled(q, {detail::kernel_signature<matrix::unchanged>(), c.extents(), range<1>{1}});
  }
}

}  // namespace heddle
