// The algorithms on an append_buffer or a counted_view, whose length they read on the device.
//
// They are made of launches over that length and of the ordinary algorithms, which argument-dependent lookup finds.
// Those run over the whole capacity, on a copy whose padding does not reach the results.
#pragma once

#include <heddle/algorithm/parallel_reduce.hpp>
#include <heddle/append_buffer.hpp>

namespace heddle {
namespace detail::algorithm {

template <class T>
counted_view<T> counted_of(const counted_view<T>& elements) {
  return elements;
}
template <class T>
counted_view<T> counted_of(append_buffer<T>& elements) {
  return elements.view();
}
template <class T>
counted_view<const T> counted_of(const append_buffer<T>& elements) {
  return elements.view();
}

template <class M>
concept counted_sequence = requires(M& m) { algorithm::counted_of(m); };

/// The element of a sequence of either kind.
template <class M>
using value_in_sequence = typename std::remove_cvref_t<M>::value_type;

/// All the room, for the checks.
template <class T>
view<T> room_of(const counted_view<T>& elements) {
  return {elements.data(), elements.capacity()};
}

/// Sets `out[i]` to `f(in[i])` and, beyond the end of `in`, to `filler`.
struct map_and_pad {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, auto in, view<T> out, const auto& f, const T& filler) const {
    out[i] = i < in.size() ? static_cast<T>(f(in[i])) : filler;
  }
};

struct map_element {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, auto in, view<T> out, const auto& f) const {
    out[i] = static_cast<T>(f(in[i]));
  }
};

/// `F<f>` for each version of a HEDDLE_LAMBDA.
template <template <class> class F, class Function>
F<Function> wrapped_in(const Function& f) {
  return {f};
}
template <template <class> class F, class Host, class Device>
lambda_pair<F<Host>, F<Device>> wrapped_in(const lambda_pair<Host, Device>& f) {
  return {{f.host}, {f.device}};
}

/// An order in which what is absent comes last.
template <class Less>
struct absent_last {
  Less before;

  template <class T>
  HEDDLE_DETAIL_FN bool operator()(const running<T>& a, const running<T>& b) const {
    return a.any && (!b.any || before(*a, *b));
  }
};

struct value_present {
  template <class T>
  HEDDLE_DETAIL_FN T operator()(const running<T>& x) const {
    return *x;
  }
};

/// Runs `algorithm(padded copy of in)`, and sets each `out[i]` to `restore` of the copy's.
template <class Backends, class In, class Out, class T, class Algorithm, class Restore = unchanged>
void on_padded_copy(const queue& q, counted_view<In> in, view<Out> out, const T& filler, const Algorithm& algorithm,
                    const Restore& restore = {}) {
  const scratch<T> copy{q, in.capacity()};
  q.parallel_for<Backends>(copy.size(), map_and_pad{}, in, copy.all(), unchanged{}, filler);
  algorithm(copy.all());
  q.parallel_for<Backends>(in.size(), map_element{}, copy.all(), out, restore);
}

template <class In, class Out>
void check_counted(const char* name, counted_view<In> in, view<Out> out, std::size_t needed, in_place rule) {
  check(name, {operand{"in", room_of(in), in.capacity()}}, {operand{"out", out, needed}}, rule);
}

}  // namespace detail::algorithm

// An output needs room for the input's capacity. What lies past the input's length stays as it was.

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out,
          detail::algorithm::function<detail::value_of<Out>, detail::algorithm::value_in_sequence<In>> F>
void transform(const queue& q, In&& in, Out&& out, F&& f) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(in);
  a::check_counted("transform", from, a::writing(q, out), from.capacity(), a::in_place::allowed);
  q.parallel_for<Backends>(from.size(), a::map_element{}, from, out, f);
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out, detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::function<detail::value_of<Out>, detail::algorithm::value_in_sequence<In>> F>
void transform_reduce(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op, const F& f) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(in);
  a::check_counted("reduce", from, a::writing(q, out), 1, a::in_place::forbidden);
  q.parallel_reduce<Backends>(from.size(), out, init, op, a::apply_to_elements{}, f, from);
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out, detail::algorithm::operator_for<detail::value_of<Out>> Op>
void reduce(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op) {
  heddle::transform_reduce<Backends>(q, in, out, init, op, detail::algorithm::unchanged{});
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out, detail::algorithm::operator_for<detail::value_of<Out>> Op>
void exclusive_scan(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(in);
  a::check_counted("exclusive_scan", from, a::writing(q, out), from.capacity(), a::in_place::allowed);
  a::on_padded_copy<Backends>(q, from, a::writing(q, out), init,
                              [&](auto copy) { exclusive_scan<Backends>(q, copy, copy, init, op); });
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out, detail::algorithm::operator_for<detail::value_of<Out>> Op>
void inclusive_scan(const queue& q, In&& in, Out&& out, const Op& op) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(in);
  a::check_counted("inclusive_scan", from, a::writing(q, out), from.capacity(), a::in_place::allowed);
  a::on_padded_copy<Backends>(q, from, a::writing(q, out), detail::zeroed<detail::value_of<Out>>().value,
                              [&](auto copy) { inclusive_scan<Backends>(q, copy, copy, op); });
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Bins,
          detail::algorithm::function<std::size_t, detail::algorithm::value_in_sequence<In>> BinOf>
void histogram(const queue& q, In&& in, Bins&& bins, const BinOf& bin_of) {
  namespace a = detail::algorithm;
  static_assert(
      !detail::real<std::remove_cvref_t<decltype(detail::lambda_for<false>(bin_of)(*a::counted_of(in).data()))>>,
      "heddle: histogram's function must give an integer: round as you mean to");
  const a::scratch<std::size_t> numbers{q, a::counted_of(in).capacity()};
  q.parallel_for<Backends>(numbers.size(), a::map_and_pad{}, a::counted_of(in), numbers.all(), bin_of, SIZE_MAX);
  histogram<Backends>(q, numbers.all(), bins, a::unchanged{});
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence Keys,
          class Key = detail::algorithm::value_in_sequence<Keys>,
          detail::algorithm::function<bool, Key, Key> Less = less<>>
void sort(const queue& q, Keys&& keys, const Less& before = {}) {
  namespace a = detail::algorithm;
  const counted_view<Key> data = a::counted_of(keys);
  using order = decltype(a::order_for<Key>(before));
  if constexpr (!std::same_as<order, Less>) {  // a radix sort
    a::on_padded_copy<Backends>(q, data, a::room_of(data), order::last(),
                                [&](auto copy) { sort<Backends>(q, copy, before); });
  } else {
    const auto sort_copy = [&](auto copy) { sort<Backends>(q, copy, a::wrapped_in<a::absent_last>(before)); };
    a::on_padded_copy<Backends>(q, data, a::room_of(data), a::running<Key>{}, sort_copy, a::value_present{});
  }
}

}  // namespace heddle
