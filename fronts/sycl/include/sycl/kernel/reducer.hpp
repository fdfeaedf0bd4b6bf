// Reduction variables, and the reducers by which a kernel adds to them.
#pragma once

#include <heddle/heddle.hpp>
#include <optional>
#include <span>
#include <sycl/core/functional.hpp>
#include <sycl/host/properties.hpp>

namespace sycl {

using std::dynamic_extent;
using std::span;

namespace detail {

// A partial result is a T that starts as the identity or, where there is none, an optional T that starts empty.

template <class T, class Op>
HEDDLE_FN inline void fold_into(T& partial, const T& x, const Op& op) {
  partial = detail::apply_operator(op, partial, x);
}
template <class T, class Op>
HEDDLE_FN inline void fold_into(T& partial, const std::optional<T>& x, const Op& op) {
  if (x) partial = detail::apply_operator(op, partial, *x);
}
template <class T, class Op>
HEDDLE_FN inline void fold_into(std::optional<T>& partial, const T& x, const Op& op) {
  partial = partial ? detail::apply_operator(op, *partial, x) : x;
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

/// Partial results that are trivially copyable, as heddle needs, even where SYCL only has them device copyable.
template <class Partial, std::size_t Count>
struct partials {
  HEDDLE_FN Partial* data() { return reinterpret_cast<Partial*>(bytes); }
  HEDDLE_FN const Partial* data() const { return reinterpret_cast<const Partial*>(bytes); }

  alignas(Partial) std::byte bytes[Count * sizeof(Partial)];
};
template <heddle::concepts::device_copyable Partial, std::size_t Count>
  requires std::is_default_constructible_v<Partial>
struct partials<Partial, Count> {
  HEDDLE_FN Partial* data() { return values; }
  HEDDLE_FN const Partial* data() const { return values; }

  Partial values[Count];
};

template <std::size_t Count, class Partial>
HEDDLE_FN inline partials<Partial, Count> copies_of(const Partial& value) {
  partials<Partial, Count> all{};
  for (std::size_t i = 0; i < Count; ++i) ::new (static_cast<void*>(all.data() + i)) Partial(value);
  return all;
}

/// What `reduction` gives: `Count` variables, and how to combine values into them.
template <class T, class Op, int Dimensions, std::size_t Count, class Partial>
struct reduction_variable {
  static_assert(Count != dynamic_extent, "heddle: a reduction takes a span of constant extent");

  using reducer_type = reducer<T, Op, Dimensions, Partial>;
  /// Whether it is one number with an operator that heddle knows, and so can combine in vector registers.
  static constexpr bool is_plain = Count == 1 && std::same_as<Partial, T> && !std::same_as<T, bool> &&
                                   heddle::has_known_identity_v<operator_family<Op>, T>;
  using totals = partials<Partial, Count>;

  T* variables;
  Op op;
  partials<Partial, 1> identity;
  bool starts_afresh;

  HEDDLE_FN totals start() const { return copies_of<Count>(*identity.data()); }
  HEDDLE_FN reducer_type reducer_for(totals& all) const {
    return inside::make<reducer_type>(all.data(), op, *identity.data());
  }
  HEDDLE_FN totals operator()(totals a, const totals& b) const {
    for (std::size_t i = 0; i < Count; ++i) fold_into(a.data()[i], b.data()[i], op);
    return a;
  }

  template <class Group>
  HEDDLE_FN totals over_group(const Group& g, const totals& own) const {
    if constexpr (is_plain) {
      return {{heddle::reduce_over_group(g, *own.data(), operator_family<Op>{})}};
    } else {
      return heddle::reduce_over_group(g, own, *this);
    }
  }

  HEDDLE_FN void store(const totals& all) const {
    for (std::size_t i = 0; i < Count; ++i) {
      if constexpr (std::same_as<Partial, T>) {
        if (starts_afresh) variables[i] = *identity.data();
      }
      fold_into(variables[i], all.data()[i], op);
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
  return {variables, op, copies_of<1>(identity), afresh};
}

template <class Op, class T>
auto identity_if_known() {
  if constexpr (has_known_identity_v<Op, T>) return known_identity_v<Op, T>;
  else return std::optional<T>{};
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
