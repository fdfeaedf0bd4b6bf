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
counted_view<T> counted_of(const queue&, const counted_view<T>& elements) {
  return elements;
}
template <class T>
counted_view<const T> counted_of(const queue& q, const append_buffer<T>& elements) {
  argument_traits<append_buffer<T>>::prepare(q, elements);
  return elements.view();
}
template <class T>
counted_view<T> counted_of(const queue& q, append_buffer<T>& elements) {
  argument_traits<append_buffer<T>>::prepare(q, elements);
  return elements.view();
}

template <class M>
concept counted_sequence = requires(const queue& q, M& m) { algorithm::counted_of(q, m); };

/// The element of a sequence of either kind.
template <class M>
using value_in_sequence = typename std::remove_cvref_t<M>::value_type;

/// All the room, for the checks.
template <class T>
view<T> room_of(const counted_view<T>& elements) {
  return {elements.data(), elements.capacity()};
}

struct map_and_pad {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, std::size_t size, const auto* in, view<T> out, const auto& f,
                            const T& filler) const {
    out[i] = i < size ? static_cast<T>(f(in[i])) : filler;
  }
};

/// Scratch with `f(in[i])` below `size`, and `filler` from there to its bound. In a copy of `running` elements the
/// padding is absent.
template <class Backends, class T>
struct padded_copy : scratch<T> {
  template <class In, class F = unchanged>
  padded_copy(const queue& q, const device_size& size, const In* in, const T& filler, const F& f = {})
      : scratch<T>{q, size.bound()} {
    q.parallel_for<Backends>(size.bound(), map_and_pad{}, size, in, this->all(), f, filler);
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

/// What is absent equals only its like.
template <std::equality_comparable T>
HEDDLE_DETAIL_FN bool operator==(const running<T>& a, const running<T>& b) {
  return a.any == b.any && (!a.any || *a == *b);
}

template <class Predicate>
struct present_and {
  Predicate predicate;

  template <class T>
  HEDDLE_DETAIL_FN bool operator()(const running<T>& x) const {
    return x.any && static_cast<bool>(predicate(*x));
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
  const padded_copy<Backends, T> copy{q, in.size(), in.data(), filler};
  algorithm(copy.all());
  q.parallel_for<Backends>(in.size(), map_element{}, copy.all(), out, restore);
}

/// Runs `sort(padded copy of keys, order)`, and copies the result back. It is stable, so the padding does not move.
template <class Backends, class Key, class Less, class Sort>
void sort_padded(const queue& q, counted_view<Key> keys, const Less& before, const Sort& sort) {
  using order = decltype(order_for<Key>(before));
  if constexpr (!std::same_as<order, Less>) {  // a radix sort
    on_padded_copy<Backends>(q, keys, room_of(keys), order::last(), [&](auto copy) { sort(copy, before); });
  } else {
    const auto sort_copy = [&](auto copy) { sort(copy, wrapped_in<absent_last>(before)); };
    on_padded_copy<Backends>(q, keys, room_of(keys), running<Key>{}, sort_copy, value_present{});
  }
}

/// The padding may have made one result, the last.
struct uncount_padding {
  template <class T>
  HEDDLE_FN void operator()(std::size_t, const running<T>* results, std::size_t* count) const {
    if (*count != 0 && !results[*count - 1].any) --*count;
  }
};

/// Copies the first `count[0]` of `results` to `out`.
template <class Backends, class T>
void unpad(const queue& q, view<running<T>> results, view<std::size_t> count, view<T> out) {
  q.parallel_for<Backends>(device_size{count, results.size()}, map_element{}, results, out, value_present{});
}

/// Runs `select(padded copy of in, room for its results)`, which sets `count`, and leaves the true results in `out`.
template <class Backends, class In, class T, class Select>
void select_padded(const queue& q, counted_view<In> in, view<T> out, view<std::size_t> count, const Select& select) {
  const padded_copy<Backends, running<T>> copy{q, in.size(), in.data(), running<T>{}};
  const scratch<running<T>> results{q, in.capacity()};
  select(copy.all(), results.all());
  q.parallel_for<Backends>(1, uncount_padding{}, results.data(), count.data());
  algorithm::unpad<Backends>(q, results.all(), count, out);
}

template <class In, class Out>
void check_counted(const char* name, counted_view<In> in, view<Out> out, std::size_t needed, in_place rule) {
  check(name, {operand{"in", room_of(in), in.capacity()}}, {operand{"out", out, needed}}, rule);
}

template <class In, class Out>
void check_selection(const char* name, counted_view<In> in, view<Out> out, view<std::size_t> count) {
  check(name, {{"in", room_of(in), in.capacity()}}, {{"out", out, in.capacity()}, {"count", count, 1}});
}

}  // namespace detail::algorithm

// An output needs room for the input's capacity. What lies past the input's length stays as it was.

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out,
          detail::algorithm::function<detail::value_of<Out>, detail::algorithm::value_in_sequence<In>> F>
void transform(const queue& q, In&& in, Out&& out, F&& f) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(q, in);
  a::check_counted("transform", from, a::writing(q, out), from.capacity(), a::in_place::allowed);
  q.parallel_for<Backends>(from.size(), a::map_element{}, from, out, f);
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out, detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::function<detail::value_of<Out>, detail::algorithm::value_in_sequence<In>> F>
void transform_reduce(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op, const F& f) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(q, in);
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
  const auto from = a::counted_of(q, in);
  a::check_counted("exclusive_scan", from, a::writing(q, out), from.capacity(), a::in_place::allowed);
  a::on_padded_copy<Backends>(q, from, a::writing(q, out), init,
                              [&](auto copy) { exclusive_scan<Backends>(q, copy, copy, init, op); });
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Out, detail::algorithm::operator_for<detail::value_of<Out>> Op>
void inclusive_scan(const queue& q, In&& in, Out&& out, const Op& op) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(q, in);
  a::check_counted("inclusive_scan", from, a::writing(q, out), from.capacity(), a::in_place::allowed);
  a::on_padded_copy<Backends>(q, from, a::writing(q, out), detail::zeroed<detail::value_of<Out>>().value,
                              [&](auto copy) { inclusive_scan<Backends>(q, copy, copy, op); });
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output Bins,
          detail::algorithm::function<std::size_t, detail::algorithm::value_in_sequence<In>> BinOf>
void histogram(const queue& q, In&& in, Bins&& bins, const BinOf& bin_of) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(q, in);
  static_assert(!detail::real<std::remove_cvref_t<decltype(detail::lambda_for<false>(bin_of)(*from.data()))>>,
                "heddle: histogram's function must give an integer: round as you mean to");
  const a::padded_copy<Backends, std::size_t> numbers{q, from.size(), from.data(), SIZE_MAX, bin_of};
  histogram<Backends>(q, numbers.all(), bins, a::unchanged{});
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence Keys,
          class Key = detail::algorithm::value_in_sequence<Keys>,
          detail::algorithm::function<bool, Key, Key> Less = less<>>
void sort(const queue& q, Keys&& keys, const Less& before = {}) {
  namespace a = detail::algorithm;
  a::sort_padded<Backends, Key>(q, a::counted_of(q, keys), before,
                                [&](auto copy, const auto& order) { sort<Backends>(q, copy, order); });
}

// Values that go with such keys are an ordinary buffer or view, as long as the keys' capacity.

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence Keys,
          detail::algorithm::output Values, class Key = detail::algorithm::value_in_sequence<Keys>,
          detail::algorithm::function<bool, Key, Key> Less = less<>>
void sort_by_key(const queue& q, Keys&& keys, Values&& values, const Less& before = {}) {
  namespace a = detail::algorithm;
  const counted_view<Key> data = a::counted_of(q, keys);
  const std::size_t n = data.capacity();
  a::check("sort_by_key", {{"values", a::writing(q, values), n}}, {{"keys", a::room_of(data), n}});
  a::sort_padded<Backends>(q, data, before,
                           [&](auto copy, const auto& order) { sort_by_key<Backends>(q, copy, values, order); });
}

// `count` may be the input's own size.

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output_of<detail::algorithm::value_in_sequence<In>> Out, detail::algorithm::output Count,
          detail::algorithm::function<bool, detail::algorithm::value_in_sequence<In>> Predicate>
void copy_if(const queue& q, In&& in, Out&& out, Count&& count, const Predicate& predicate) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(q, in);
  const auto number = a::counting_in(q, count);
  a::check_selection("copy_if", from, a::writing(q, out), number);
  a::select_padded<Backends>(q, from, a::writing(q, out), number, [&](auto copy, auto kept) {
    copy_if<Backends>(q, copy, kept, number, a::wrapped_in<a::present_and>(predicate));
  });
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence In,
          detail::algorithm::output_of<detail::algorithm::value_in_sequence<In>> Out, detail::algorithm::output Count>
  requires std::equality_comparable<detail::algorithm::value_in_sequence<In>>
void unique(const queue& q, In&& in, Out&& out, Count&& count) {
  namespace a = detail::algorithm;
  const auto from = a::counted_of(q, in);
  const auto number = a::counting_in(q, count);
  a::check_selection("unique", from, a::writing(q, out), number);
  a::select_padded<Backends>(q, from, a::writing(q, out), number,
                             [&](auto copy, auto kept) { unique<Backends>(q, copy, kept, number); });
}

template <class Backends = detail::compiled_backends, detail::algorithm::counted_sequence Keys,
          detail::algorithm::sequence Values,
          detail::algorithm::output_of<detail::algorithm::value_in_sequence<Keys>> KeysOut,
          detail::algorithm::output_of<detail::value_of<Values>> ValuesOut, detail::algorithm::output Count,
          detail::algorithm::operator_for<detail::value_of<Values>> Op>
  requires std::equality_comparable<detail::algorithm::value_in_sequence<Keys>>
void reduce_by_key(const queue& q, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                   Count&& count, const Op& op) {
  namespace a = detail::algorithm;
  using sum = a::running<detail::value_of<Values>>;
  const auto from = a::counted_of(q, keys);
  const auto number = a::counting_in(q, count);
  const std::size_t n = from.capacity();
  a::check(
      "reduce_by_key", {{"keys", a::room_of(from), n}, {"values", a::reading(q, values), n}},
      {{"keys_out", a::writing(q, keys_out), n}, {"values_out", a::writing(q, values_out), n}, {"count", number, 1}});
  const a::padded_copy<Backends, sum> terms{q, from.size(), values.data(), sum{}};
  const a::scratch<sum> sums{q, n};
  a::select_padded<Backends>(q, from, a::writing(q, keys_out), number, [&](auto copy, auto kept) {
    reduce_by_key<Backends>(q, copy, terms.all(), kept, sums.all(), number, a::wrapped_in<a::skipping_absent>(op));
  });
  a::unpad<Backends>(q, sums.all(), number, a::writing(q, values_out));
}

}  // namespace heddle
