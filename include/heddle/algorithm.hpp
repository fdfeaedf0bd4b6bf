// Algorithms over a whole device, on one-dimensional buffers and views of any length and alignment.
//
// Each is queued and waits for nothing. A wrong length or a forbidden overlap throws errc::invalid_argument before
// anything is written. A function is a struct with a HEDDLE_FN call operator, or a HEDDLE_LAMBDA; it may be called more
// than once for an element. Operators must be associative and need not commute. Values are combined in the type of the
// output's elements.
#pragma once

#include <heddle/algorithm/dispatch.hpp>
#include <heddle/algorithm/event_data.hpp>
#include <heddle/algorithm/operands.hpp>
#include <tuple>

namespace heddle {

namespace detail::algorithm {

template <class Backends, std::size_t... I, class Arguments>
void transform(const queue& q, std::index_sequence<I...>, const Arguments& arguments) {
  using Out = std::tuple_element_t<sizeof...(I), Arguments>;
  static_assert(output<Out> && (... && sequence<std::tuple_element_t<I, Arguments>>),
                "heddle: transform takes one-dimensional buffers or views to read, then one to write, then a function");
  const auto& f = std::get<sizeof...(I) + 1>(arguments);
  static_assert(function<decltype(f), value_of<Out>, value_of<std::tuple_element_t<I, Arguments>>...>,
                "heddle: transform's function must take an element of each input and give one of the output");
  const std::tuple in{reading(q, std::get<I>(arguments))...};
  const auto out = writing(q, std::get<sizeof...(I)>(arguments));
  const std::size_t n = std::get<0>(in).size();
  check("transform", {operand{"an input", std::get<I>(in), n}...}, {operand{"out", out, n}}, in_place::allowed);
  dispatch<Backends>(
      q, n, [&](const auto& on) { run_transform(on, out.subview(0, n), on.lambda(f), std::get<I>(in).data()...); });
}

template <class Backends, class Order, class In, class T, class Op, class F>
void reduce(const char* name, const queue& q, view<const In> in, view<T> out, const T& init, const Op& op, const F& f) {
  check(name, {operand{"in", in, in.size()}}, {operand{"out", out, 1}});
  dispatch<Backends>(q, in.size(), [&](const auto& on) {
    const mapped<T, In, std::remove_cvref_t<decltype(on.lambda(f))>> source{in.data(), on.lambda(f)};
    if constexpr (std::same_as<Order, any_order>) run_reduce(on, source, in.size(), out.data(), init, on.lambda(op));
    else run_reduce(on.portably(), source, in.size(), out.data(), init, on.lambda(op));
  });
  if (in.empty()) q.fill(out.subview(0, 1), init);
}

template <class Backends, class Order, class In, class T, class Init, class Op>
void scan(const char* name, const queue& q, view<const In> in, view<T> out, const Init& init, const Op& op) {
  check(name, {operand{"in", in, in.size()}}, {operand{"out", out, in.size()}}, in_place::allowed);
  dispatch<Backends>(q, in.size(), [&](const auto& on) {
    if constexpr (std::same_as<Order, any_order>)
      run_scan(on, in.data(), out.subview(0, in.size()), init, on.lambda(op));
    else run_reproducible_scan(on, in.data(), out.subview(0, in.size()), init, on.lambda(op));
  });
}

/// `keep(version)` gives the selection.
template <class Backends, class T, class Keep>
void select(const char* name, const queue& q, view<const T> in, view<T> out, view<std::size_t> count,
            const Keep& keep) {
  check(name, {operand{"in", in, in.size()}}, {operand{"out", out, in.size()}, operand{"count", count, 1}});
  dispatch<Backends>(q, in.size(), [&](const auto& on) { run_select(on, in, out.data(), count.data(), keep(on)); });
  if (in.empty()) q.fill(count.subview(0, 1), 0);
}

template <class Backends, class Key, class Value, class Less>
void sort(const queue& q, records<Key, Value> data, std::size_t n, const Less& before) {
  dispatch<Backends>(q, n, [&](const auto& on) {
    const auto order = order_for<Key>(on.lambda(before));
    if constexpr (requires { run_radix_sort(on, data, n, order); }) run_radix_sort(on, data, n, order);
    else run_merge_sort(on, data, n, order);
  });
}

}  // namespace detail::algorithm

/// `transform(q, in..., out, f)` sets `out[i] = f(in[i]...)`. The inputs are equally long, and `out` may be one.
template <class Backends = detail::compiled_backends, class... Arguments>
  requires(sizeof...(Arguments) >= 3)
void transform(const queue& q, Arguments&&... arguments) {
  detail::algorithm::transform<Backends>(q, std::make_index_sequence<sizeof...(Arguments) - 2>{},
                                         std::tie(arguments...));
}

/// Sets `out[0]` to `init` and all of `in` combined.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In, detail::algorithm::output Out,
          detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::order_option Order = detail::algorithm::any_order>
void reduce(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op, Order = {}) {
  namespace a = detail::algorithm;
  a::reduce<Backends, Order>("reduce", q, a::reading(q, in), a::writing(q, out), init, op, a::unchanged{});
}

/// Sets `out[0]` to `init` and every `f(in[i])` combined.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In, detail::algorithm::output Out,
          detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::function<detail::value_of<Out>, detail::value_of<In>> F>
void transform_reduce(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op, const F& f) {
  namespace a = detail::algorithm;
  a::reduce<Backends, a::any_order>("transform_reduce", q, a::reading(q, in), a::writing(q, out), init, op, f);
}

/// Sets `out[i]` to `in[0]` up to and including `in[i]` combined. `out` may be `in`.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In, detail::algorithm::output Out,
          detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::order_option Order = detail::algorithm::any_order>
void inclusive_scan(const queue& q, In&& in, Out&& out, const Op& op, Order = {}) {
  namespace a = detail::algorithm;
  a::scan<Backends, Order>("inclusive_scan", q, a::reading(q, in), a::writing(q, out), detail::no_init{}, op);
}

/// Sets `out[i]` to `init` and the elements before `in[i]` combined. `out` may be `in`.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In, detail::algorithm::output Out,
          detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::order_option Order = detail::algorithm::any_order>
void exclusive_scan(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op, Order = {}) {
  namespace a = detail::algorithm;
  a::scan<Backends, Order>("exclusive_scan", q, a::reading(q, in), a::writing(q, out), init, op);
}

/// Copies the elements that satisfy `predicate`, in order, and sets `count[0]` to their number. The host cannot know
/// that number yet, so `out` needs room for all of `in`; the rest of it stays as it was.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In,
          detail::algorithm::output_of<detail::value_of<In>> Out, detail::algorithm::output Count,
          detail::algorithm::function<bool, detail::value_of<In>> Predicate>
void copy_if(const queue& q, In&& in, Out&& out, Count&& count, const Predicate& predicate) {
  namespace a = detail::algorithm;
  a::select<Backends>("copy_if", q, a::reading(q, in), a::writing(q, out), a::counting_in(q, count),
                      [&](const auto& on) {
                        return a::satisfies<std::remove_cvref_t<decltype(on.lambda(predicate))>>{on.lambda(predicate)};
                      });
}

/// As `copy_if`, for the first of each run of neighbours that are `==`.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In,
          detail::algorithm::output_of<detail::value_of<In>> Out, detail::algorithm::output Count>
  requires std::equality_comparable<detail::value_of<In>>
void unique(const queue& q, In&& in, Out&& out, Count&& count) {
  namespace a = detail::algorithm;
  a::select<Backends>("unique", q, a::reading(q, in), a::writing(q, out), a::counting_in(q, count),
                      [](const auto&) { return a::starts_run{}; });
}

/// For each run of neighbouring keys that are `==`, writes a key and the run's values combined, and sets `count[0]` to
/// the number of runs. Both outputs need room for all of the input.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence Keys,
          detail::algorithm::sequence Values, detail::algorithm::output_of<detail::value_of<Keys>> KeysOut,
          detail::algorithm::output_of<detail::value_of<Values>> ValuesOut, detail::algorithm::output Count,
          detail::algorithm::operator_for<detail::value_of<Values>> Op>
  requires std::equality_comparable<detail::value_of<Keys>>
void reduce_by_key(const queue& q, Keys&& keys, Values&& values, KeysOut&& keys_out, ValuesOut&& values_out,
                   Count&& count, const Op& op) {
  namespace a = detail::algorithm;
  const std::size_t n = keys.size();
  a::check("reduce_by_key",
           {a::operand{"keys", a::reading(q, keys), n}, a::operand{"values", a::reading(q, values), n}},
           {a::operand{"keys_out", a::writing(q, keys_out), n}, a::operand{"values_out", a::writing(q, values_out), n},
            a::operand{"count", a::counting_in(q, count), 1}});
  const a::run_writer<detail::value_of<Keys>, detail::value_of<Values>> writer{{keys_out.data(), values_out.data()},
                                                                               a::counting_in(q, count).data()};
  a::dispatch<Backends>(q, n, [&](const auto& on) {
    run_reduce_by_key(on, a::reading(q, keys), a::reading(q, values).data(), writer, on.lambda(op));
  });
  if (n == 0) q.fill(view{writer.count, 1}, 0);
}

/// Sets `bins[b]` to the number of elements for which `bin_of` gives b. Other results, negative ones too, are not
/// counted. The bins are integers of 32 or 64 bits.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In, detail::algorithm::output Bins,
          detail::algorithm::function<std::size_t, detail::value_of<In>> BinOf>
  requires(detail::atomic_integer<detail::value_of<Bins>> && sizeof(detail::value_of<Bins>) >= 4)
void histogram(const queue& q, In&& in, Bins&& bins, const BinOf& bin_of) {
  namespace a = detail::algorithm;
  static_assert(!detail::real<std::remove_cvref_t<decltype(detail::lambda_for<false>(bin_of)(*in.data()))>>,
                "heddle: histogram's function must give an integer: round as you mean to");
  const auto from = a::reading(q, in);
  const auto to = a::writing(q, bins);
  a::check("histogram", {a::operand{"in", from, from.size()}}, {a::operand{"bins", to, to.size()}});
  a::dispatch<Backends>(q, to.size(), [&](const auto& on) {
    q.fill(to, 0);
    if (!from.empty()) run_histogram(on, from, to, on.lambda(bin_of));
  });
}

/// Sorts in place, stably. Numbers with `less` or `greater` get a radix sort, in which -0 equals +0, and NaNs lie
/// beyond the infinity of their sign. Anything else gets a merge sort.
template <class Backends = detail::compiled_backends, detail::algorithm::output Keys,
          detail::algorithm::function<bool, detail::value_of<Keys>, detail::value_of<Keys>> Less = less<>>
void sort(const queue& q, Keys&& keys, const Less& before = {}) {
  namespace a = detail::algorithm;
  const a::records<detail::value_of<Keys>, a::no_value> data{a::writing(q, keys).data(), nullptr};
  a::sort<Backends>(q, data, keys.size(), before);
}

/// As `sort`, and each value moves with its key.
template <class Backends = detail::compiled_backends, detail::algorithm::output Keys, detail::algorithm::output Values,
          detail::algorithm::function<bool, detail::value_of<Keys>, detail::value_of<Keys>> Less = less<>>
void sort_by_key(const queue& q, Keys&& keys, Values&& values, const Less& before = {}) {
  namespace a = detail::algorithm;
  const std::size_t n = keys.size();
  a::check("sort_by_key", {a::operand{"values", a::writing(q, values), n}},
           {a::operand{"keys", a::writing(q, keys), n}});
  const a::records<detail::value_of<Keys>, detail::value_of<Values>> data{keys.data(), values.data()};
  a::sort<Backends>(q, data, n, before);
}

}  // namespace heddle
