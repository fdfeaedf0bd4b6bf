// Reduction variables. A launch gives each group, or each run of a range's items, totals of its own, and then combines
// them in order. So a result is the same in every run, with any number of threads.
#pragma once

#include <optional>
#include <span>
#include <sycl/core/functional.hpp>
#include <sycl/host/properties.hpp>
#include <sycl/launch/kernels.hpp>

namespace sycl {

using std::dynamic_extent;
using std::span;

namespace detail {

// A partial result is a T that starts as the identity or, where there is none, an optional T that starts empty.

template <class T, class Op>
HEDDLE_FN inline void fold_into(T& partial, const T& x, const Op& op) {
  partial = static_cast<T>(op(partial, x));
}
template <class T, class Op>
HEDDLE_FN inline void fold_into(T& partial, const std::optional<T>& x, const Op& op) {
  if (x) partial = static_cast<T>(op(partial, *x));
}
template <class T, class Op>
HEDDLE_FN inline void fold_into(std::optional<T>& partial, const T& x, const Op& op) {
  partial = partial ? static_cast<T>(op(*partial, x)) : x;
}
template <class T, class Op>
HEDDLE_FN inline void fold_into(std::optional<T>& partial, const std::optional<T>& x, const Op& op) {
  if (x) fold_into(partial, *x, op);
}

}  // namespace detail

template <class T, class Op, int Dimensions, class Partial>
class reducer {
  template <template <class> class Family>
  static constexpr bool is_a = Dimensions == 0 && std::same_as<detail::operator_family<Op>, Family<void>>;

public:
  using value_type = T;
  using binary_operation = Op;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;
  ~reducer() = default;

  // clang-format off
  HEDDLE_FN reducer& combine(const T& x) requires(Dimensions == 0) {
    detail::fold_into(*partials_, x, op_);
    return *this;
  }
  HEDDLE_FN auto operator[](std::size_t i) const requires(Dimensions == 1) {
    return detail::inside::make<reducer<T, Op, 0, Partial>>(partials_ + i, op_, identity_);
  }
  T identity() const requires std::same_as<Partial, T> { return identity_; }

  HEDDLE_FN reducer& operator+=(const T& x) requires is_a<plus> { return combine(x); }
  HEDDLE_FN reducer& operator*=(const T& x) requires is_a<multiplies> { return combine(x); }
  HEDDLE_FN reducer& operator&=(const T& x) requires is_a<bit_and> { return combine(x); }
  HEDDLE_FN reducer& operator|=(const T& x) requires is_a<bit_or> { return combine(x); }
  HEDDLE_FN reducer& operator^=(const T& x) requires is_a<bit_xor> { return combine(x); }
  HEDDLE_FN reducer& operator++() requires is_a<plus> { return combine(T(1)); }
  HEDDLE_FN void operator++(int) requires is_a<plus> { combine(T(1)); }
  // clang-format on

private:
  friend detail::inside;
  reducer(Partial* partials, const Op& op, const Partial& identity)
      : partials_{partials}, op_{op}, identity_{identity} {}

  Partial* partials_;
  const Op& op_;
  const Partial& identity_;
};

namespace detail {

/// What `reduction` gives: `Count` variables, and how to combine values into them.
template <class T, class Op, int Dimensions, std::size_t Count, class Partial>
struct reduction_variable {
  static_assert(Count != dynamic_extent, "heddle: a reduction takes a span of constant extent");

  using reducer_type = reducer<T, Op, Dimensions, Partial>;
  struct totals {
    Partial of[Count];
  };

  T* variables;
  Op op;
  Partial identity;
  bool starts_afresh;

  HEDDLE_FN totals start() const {
    totals all{};
    for (Partial& partial : all.of) partial = identity;
    return all;
  }
  HEDDLE_FN reducer_type reducer_for(totals& all) const { return inside::make<reducer_type>(all.of, op, identity); }
  HEDDLE_FN totals operator()(totals a, const totals& b) const {
    for (std::size_t i = 0; i < Count; ++i) fold_into(a.of[i], b.of[i], op);
    return a;
  }

  template <class Group>
  HEDDLE_FN totals over_group(const Group& g, const totals& own) const {
    if constexpr (Count == 1 && std::same_as<Partial, T> && heddle::has_known_identity_v<operator_family<Op>, T> &&
                  !std::same_as<T, bool>) {
      return {{heddle::reduce_over_group(g, own.of[0], operator_family<Op>{})}};
    } else {
      return heddle::reduce_over_group(g, own, *this);
    }
  }

  HEDDLE_FN void store(const totals& all) const {
    for (std::size_t i = 0; i < Count; ++i) {
      if constexpr (std::same_as<Partial, T>) {
        if (starts_afresh) variables[i] = identity;
      }
      fold_into(variables[i], all.of[i], op);
    }
  }
};

template <int Dimensions, std::size_t Count, class T, class Op, class Partial>
reduction_variable<T, Op, Dimensions, Count, Partial> reduction_of(T* variables, const Op& op, const Partial& identity,
                                                                   const property_list& properties) {
  const bool afresh = properties.has_property<property::reduction::initialize_to_identity>();
  if (afresh && !std::same_as<Partial, T>) {
    throw_error(errc::invalid, "initialize_to_identity needs an identity, and this reduction has none");
  }
  return {variables, op, identity, afresh};
}

template <class Op, class T>
auto identity_if_known() {
  if constexpr (has_known_identity_v<Op, T>) return known_identity_v<Op, T>;
  else return std::optional<T>{};
}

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
    [&](auto&&... reducers)
        HEDDLE_DETAIL_FLATTEN { kernel(args..., reducers...); }(at<I>(*this).reducer_for(at<I>(own))...);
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
void launch_reducing(const heddle::queue& q, const range_kernel<N, Kernel>& body, const Set& set) {
  using totals = typename Set::totals;
  constexpr std::size_t most_runs = is_checked ? 65536 : 1024;  // the checker takes the items of a run for one
  const std::size_t count = body.extents.size(), length = heddle::ceil_div(count + 1, most_runs);
  const auto run = [body, set, count, length](heddle::id<1> index, heddle::view<totals> parts) HEDDLE_DETAIL_FLATTEN {
    const auto extents = tuple_cast<heddle::range<N>>(body.extents);
    const std::size_t first = index * length, last = heddle::detail::lesser(count, first + length);
    totals own = set.start();
    heddle::id<N> position = heddle::detail::delinearize(first, extents);
    for (std::size_t i = first; i < last; ++i, heddle::detail::advance(position, extents))
      set.call(own, body, position);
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
  const auto run = [body, set](const auto& item, heddle::view<std::byte> local, heddle::view<totals> parts)
                       HEDDLE_DETAIL_FLATTEN {
                         totals own = set.start();
                         set.call(own, body, item, local);
                         own = set.over_group(item.get_group(), own);
                         if (item.get_local_linear_id() == 0) parts[item.get_group_linear_id()] = own;
                       };
  heddle::buffer<totals> parts{q, items.get_group_range().size()};
  q.parallel_for(grid_of(items), with_name<Name, Kernel>(run), local_memory_for(body.resources), parts);
  q.parallel_for(1, with_name<Name, Kernel>(set), parts);
}

}  // namespace detail

template <class T, class Op>
auto reduction(T* variable, Op op, const property_list& properties = {}) {
  return detail::reduction_of<0, 1>(variable, op, detail::identity_if_known<Op, T>(), properties);
}
template <class T, std::invocable<T, T> Op>
auto reduction(T* variable, const std::type_identity_t<T>& identity, Op op, const property_list& properties = {}) {
  return detail::reduction_of<0, 1>(variable, op, identity, properties);
}

template <class T, std::size_t Count, class Op>
auto reduction(span<T, Count> variables, Op op, const property_list& properties = {}) {
  return detail::reduction_of<1, Count>(variables.data(), op, detail::identity_if_known<Op, T>(), properties);
}
template <class T, std::size_t Count, std::invocable<T, T> Op>
auto reduction(span<T, Count> variables, const std::type_identity_t<T>& identity, Op op,
               const property_list& properties = {}) {
  return detail::reduction_of<1, Count>(variables.data(), op, identity, properties);
}

class handler;

namespace detail {

template <class Buffer>
auto* only_element(Buffer& variable, handler& cgh) {
  if (variable.size() != 1) throw_error(errc::invalid, "the buffer of a reduction must have one element");
  return variable.get_access(cgh).get_pointer().get();
}

}  // namespace detail

template <class Buffer, class Op>
auto reduction(Buffer variable, handler& cgh, Op op, const property_list& properties = {}) {
  return sycl::reduction(detail::only_element(variable, cgh), op, properties);
}
template <class Buffer, std::invocable<typename Buffer::value_type, typename Buffer::value_type> Op>
auto reduction(Buffer variable, handler& cgh, const typename Buffer::value_type& identity, Op op,
               const property_list& properties = {}) {
  return sycl::reduction(detail::only_element(variable, cgh), identity, op, properties);
}

}  // namespace sycl
