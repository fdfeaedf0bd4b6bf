// A launch with reduction variables. One kernel leaves partial totals, and a second adds them to the variables.
#pragma once

#include <heddle/algorithm/parallel_reduce.hpp>
#include <sycl/kernel/reducer.hpp>
#include <sycl/launch/kernels.hpp>

namespace sycl::detail {

template <std::size_t Index, class T>
struct field {
  T value;
};

/// All the reduction variables of a launch, which act as one.
template <class Indices, class... Variables>
struct reduction_set;

template <std::size_t... I, class... Variables>
struct reduction_set<std::index_sequence<I...>, Variables...> : field<I, Variables>... {
  struct totals : field<I, typename Variables::totals>... {};
  static constexpr bool is_plain = sizeof...(I) == 1 && (... && Variables::is_plain);

  template <std::size_t Index, class T>
  HEDDLE_FN static const T& at(const field<Index, T>& f) {
    return f.value;
  }
  template <std::size_t Index, class T>
  HEDDLE_FN static T& at(field<Index, T>& f) {
    return f.value;
  }

  HEDDLE_FN totals start() const { return {{at<I>(*this).start()}...}; }

  /// Calls `kernel(args..., reducers...)`, whose reducers add to `own`.
  template <class Kernel, class... Args>
  HEDDLE_FN void call(totals& own, const Kernel& kernel, const Args&... args) const {
    const auto with = [&](auto&&... reducers) HEDDLE_DETAIL_FLATTEN { kernel(args..., reducers...); };
    with(at<I>(*this).reducer_for(at<I>(own))...);
  }

  template <class Group>
  HEDDLE_FN totals over_group(const Group& g, const totals& own) const {
    return {{at<I>(*this).over_group(g, at<I>(own))}...};
  }

  /// The last step, as a kernel of one item.
  HEDDLE_FN void operator()(heddle::id<1>, heddle::view<totals> parts) const {
    totals all = start();
    for (const totals& part : parts) all = {{at<I>(*this)(at<I>(all), at<I>(part))}...};
    (at<I>(*this).store(at<I>(all)), ...);
  }
};

template <class Name, int N, class Kernel, class Set>
  requires Set::is_plain
void launch_reducing(const heddle::queue& q, const range_kernel<N, Kernel>& body, const Set& set) {
  const auto& variable = Set::template at<0>(set);
  const auto run = [body, set](heddle::id<N> position) HEDDLE_DETAIL_FLATTEN {
    typename Set::totals own = set.start();
    set.call(own, body, position);
    return *Set::template at<0>(own).data();
  };
  heddle::buffer<typename Set::totals> total{q, 1};
  q.parallel_reduce(tuple_cast<heddle::range<N>>(body.extents),
                    heddle::view{Set::template at<0>(*total.data()).data(), 1}, *variable.identity.data(),
                    operator_family<decltype(variable.op)>{}, with_name<Name, Kernel>(run));
  q.parallel_for(1, with_name<Name, Kernel>(set), total);
}

/// Totals may be a whole histogram, so here a run of items shares them.
template <class Name, int N, class Kernel, class Set>
void launch_reducing(const heddle::queue& q, const range_kernel<N, Kernel>& body, const Set& set) {
  using totals = typename Set::totals;
  constexpr std::size_t most_runs = is_checked ? 65536 : 1024;  // the checker takes the items of a run for one
  const std::size_t count = body.extents.size(), length = heddle::ceil_div(count + 1, most_runs);
  const auto run = [body, set, count, length](heddle::id<1> index, heddle::view<totals> parts) HEDDLE_DETAIL_FLATTEN {
    const auto extents = tuple_cast<heddle::range<N>>(body.extents);
    const std::size_t first = index * length, last = heddle::detail::lesser(count, first + length);
    totals own = set.start();
    heddle::id<N> position = heddle::detail::delinearize(first, extents);
    for (std::size_t i = first; i < last; ++i, heddle::detail::advance(position, extents)) {
      set.call(own, body, position);
    }
    parts[index] = own;
  };
  heddle::buffer<totals> parts{q, heddle::ceil_div(count, length)};
  q.parallel_for(parts.size(), with_name<Name, Kernel>(run), parts);
  q.parallel_for(1, with_name<Name, Kernel>(set), parts);
}

template <class Name, int N, class Kernel, class Width, class Set>
void launch_reducing(const heddle::queue& q, const nd_range<N>& items, const nd_range_kernel<N, Kernel, Width>& body,
                     const Set& set) {
  using totals = typename Set::totals;
  using heddle::view;
  const auto run = [body, set](const auto& item, view<std::byte> local, view<totals> parts) HEDDLE_DETAIL_FLATTEN {
    totals own = set.start();
    set.call(own, body, item, local);
    own = set.over_group(item.get_group(), own);
    if (item.get_local_linear_id() == 0) parts[item.get_group_linear_id()] = own;
  };
  heddle::buffer<totals> parts{q, items.get_group_range().size()};
  q.parallel_for(grid_of(items, uses_root_sync<Kernel>), with_name<Name, Kernel>(run), local_memory_for(body.resources),
                 parts);
  q.parallel_for(1, with_name<Name, Kernel>(set), parts);
}

}  // namespace sycl::detail
