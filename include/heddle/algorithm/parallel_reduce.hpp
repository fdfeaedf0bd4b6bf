// `queue::parallel_reduce`: the device-wide reduction, with a flat kernel's results in place of an array's elements.
#pragma once

#include <heddle/algorithm/dispatch.hpp>
#include <heddle/algorithm/kernel_results.hpp>
#include <heddle/algorithm/operands.hpp>
#include <heddle/container/counted.hpp>
#include <tuple>

namespace heddle::detail::algorithm {

/// An operator that is no longer known to commute, so that it meets its operands in order, after they were stored.
/// That also keeps a compiler from fusing a sum with the kernel's last product.
template <class Op>
struct in_order {
  Op op;

  template <class T>
  HEDDLE_DETAIL_FN T operator()(const T& a, const T& b) const {
    return detail::combine(op, a, b);
  }
};

/// A CPU thread's share. The kernel's loop vectorises because its results go to a strip of local memory: into running
/// totals if the operator commutes, and otherwise to be combined in order afterwards.
template <std::size_t Strip>
struct reduce_strips {
  template <class T, class In, class Op>
  HEDDLE_FN void operator()(auto group, In in, std::size_t n, std::size_t share, T* out, const Op& op, T* strip) const {
    const std::size_t g = group.get_group_linear_id(), count = lesser(share, n - g * share);
    In own = in + g * share;
    if constexpr (known_operator<Op, T>) {
      const std::size_t used = lesser(count, Strip);
      cpu::vector_loop(0, used, [&](std::size_t j) { strip[j] = neutral<Op, T>(); });
      own.in_runs(
          count, Strip, [&](std::size_t j, T x) { strip[j] = detail::combine(op, strip[j], x); }, [](std::size_t) {});
      out[g] = cpu::reduce_sequence<T>(strip, used, op);
    } else {
      running<T> total;
      own.in_runs(
          count, Strip, [&](std::size_t j, const T& x) { strip[j] = x; },
          [&](std::size_t length) { total.add(cpu::reduce_sequence<T>(strip, length, op), op); });
      out[g] = *total;
    }
  }
};

// A kernel may be far dearer than a load, so these share out smaller ranges than `run_reduce` does.

template <class B, class T, class In, class Op>
void reduce_results(const on_cpu<B>& on, const char* signature, const In& in, std::size_t n, T* out, const T& init,
                    const Op& op) {
  constexpr std::size_t strip = ceil_div<std::size_t>(4096, sizeof(T)), shares_a_thread = 8;
  const std::size_t share = round_up(ceil_div(n, shares_a_thread * on.info().compute_units), n < 4096 ? 1 : 32);
  const scratch<T> totals{on.q, ceil_div(n, share)};
  on.template launch<1>(totals.size(), named_kernel<reduce_strips<strip>>{signature, {}}, in, n, share, totals.data(),
                        op, local_memory<T[strip]>());
  for_each_block<reducing, loops::scalar>(on.q, blocking{1, 1}, [=, all = totals.all()](const block&) {
    *out = detail::combine(op, init, cpu::reduce_sequence<T>(all, all.size(), op));
  });
}

template <class B, class L, class T, class In, class Op>
void reduce_results(const portable<B, L>& on, const char* signature, const In& in, std::size_t n, T* out, const T& init,
                    const Op& op) {
  using fitting = local_tiling<sizeof(T)>;
  using tile =
      std::conditional_t<known_operator<Op, T>, tiling<256, 8>, tiling<fitting::items, lesser(fitting::each, 7u)>>;
  std::size_t share = tile::size;
  if constexpr (known_operator<Op, T>) {
    constexpr std::size_t resident = 1024;  // about the groups that a GPU runs at once
    share = n < resident * tile::size ? round_up(ceil_div(n, resident), tile::items)
                                      : round_up(ceil_div(n, 4 * resident), tile::size);
  }
  const std::size_t groups = ceil_div(n, share);
  const scratch<T> totals{on.q, groups == 1 ? 0 : groups};
  T* const to = groups == 1 ? out : totals.data();
  const running<T> start = groups == 1 ? running<T>{init} : running<T>{};
  if constexpr (known_operator<Op, T>) {
    on.template launch<tile::items>(groups, named_kernel<reduce_columns<tile>>{signature, {}}, in, n, share, to, start,
                                    op, local_memory<T[tile::items]>());
  } else {
    on.template launch<tile::items>(groups, named_kernel<reduce_in_order<tile>>{signature, {}}, in, n, to, start, op,
                                    local_memory<T[tile::size]>(), local_memory<T[tile::items]>());
  }
  if (groups > 1) algorithm::run_reduce(on, mapped<T, T, unchanged>{to, {}}, groups, out, init, op);
}

/// Reduces `f(position)` over `items`.
template <class Version, int N, class F, class T, class Op>
void reduce_over(const Version& on, const char* signature, const range<N>& items, const F& f, T* out, const T& init,
                 const Op& op) {
  reduce_results(on, signature, results_over<T, N, F>{items, f}, items.size(), out, init, op);
}

/// `f(i)` below a size that the device knows, and `filler` from there on.
template <class T, class F>
struct padded {
  F f;
  counted size;
  T filler;

  HEDDLE_DETAIL_FN T operator()(id<1> i) const { return i[0] < size.receive() ? static_cast<T>(f(i)) : filler; }
};

/// An operator on values that may be absent, for which the absent one is an identity.
template <class Op>
struct skipping_absent {
  Op op;

  template <class T>
  HEDDLE_DETAIL_FN running<T> operator()(running<T> a, const running<T>& b) const {
    if (b.any) a.add(*b, op);
    return a;
  }
};

struct unwrap_total {
  template <class T>
  HEDDLE_FN void operator()(id<1>, const running<T>* total, T* out) const {
    *out = **total;
  }
};

template <class Version, class F, class T, class Op>
void reduce_over(const Version& on, const char* signature, const device_size& size, const F& f, T* out, const T& init,
                 const Op& op) {
  const range<1> bound{size.bound()};
  if constexpr (known_operator<Op, T>) {
    reduce_over(on, signature, bound, padded<T, F>{f, counted{size}, neutral<Op, T>()}, out, init, op);
  } else {
    const scratch<running<T>> total{on.q, 1};
    reduce_over(on, signature, bound, padded<running<T>, F>{f, counted{size}, running<T>{}}, total.data(),
                running<T>{init}, skipping_absent<Op>{op});
    on.q.template parallel_for<typename Version::only>(1, unwrap_total{}, total.data(), out);
  }
}

template <int N>
range<N> bounds_of(const range<N>& items) {
  return items;
}
inline range<1> bounds_of(const device_size& size) { return size.bound(); }

template <class Backends, class Order, class Extent, class T, class Op, class Kernel, class... Args>
void reduce_kernel(const queue& q, const Extent& items, view<T> out, const T& init, const Op& op, const Kernel& kernel,
                   Args&... args) {
  check("parallel_reduce", {}, {operand{"out", out, 1}});
  const auto start = [&]<class Launcher, class Body>(Launcher, const launch_info& info, const Body& body) {
    const typename best_version<Backends, Launcher>::type on{q};
    const result_of_kernel<T, Body> f{body};
    if constexpr (is_compiled_here<Launcher> && std::same_as<Order, any_order>) {
      reduce_over(on, info.signature, items, f, out.data(), init, on.lambda(op));
    } else if constexpr (is_compiled_here<Launcher>) {
      const in_order<std::remove_cvref_t<decltype(on.lambda(op))>> ordered{on.lambda(op)};
      reduce_over(on.portably(), info.signature, items, f, out.data(), init, ordered);
    }
  };
  launcher<Backends, kernel_form::flat>::launch_by(start, q, bounds_of(items), kernel, args...);
  if (bounds_of(items).size() == 0) q.fill(out.subview(0, 1), init);
}

/// The kernel `f(in[i]...)`.
struct apply_to_elements {
  HEDDLE_FN auto operator()(std::size_t i, const auto& f, auto... in) const { return f(in[i]...); }
};

}  // namespace heddle::detail::algorithm

namespace heddle::detail {

template <class Backends>
struct reducer<Backends, void> {
  template <class Extent, class Out, class Op, class Kernel, class... Args>
  static void launch(const queue& q, const Extent& items, Out& out, const value_of<Out>& init, const Op& op,
                     const Kernel& kernel, Args&... args) {
    if constexpr (!algorithm::output<Out>) {
      static_assert(never<Out>, "heddle: parallel_reduce writes its result to a one-dimensional buffer or view");
    } else if constexpr (!algorithm::operator_for<Op, value_of<Out>>) {
      static_assert(never<Op>, "heddle: after its initial value parallel_reduce takes an operator, then the kernel");
    } else {
      using last = std::tuple_element_t<sizeof...(Args), std::tuple<void, std::remove_cv_t<Args>...>>;
      constexpr bool is_fixed = std::same_as<last, algorithm::fixed_order>;
      [&]<std::size_t... I>(std::index_sequence<I...>, [[maybe_unused]] const auto& all) {
        algorithm::reduce_kernel<Backends, std::conditional_t<is_fixed, last, algorithm::any_order>>(
            q, items, algorithm::writing(q, out), init, op, kernel, std::get<I>(all)...);
      }(std::make_index_sequence<sizeof...(Args) - is_fixed>{}, std::tie(args...));
    }
  }
};

}  // namespace heddle::detail

namespace heddle {

/// Sets `out[0]` to `init` and every `f(a[i], b[i])` combined. The inputs are equally long.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence A, detail::algorithm::sequence B,
          detail::algorithm::output Out, detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::function<detail::value_of<Out>, detail::value_of<A>, detail::value_of<B>> F,
          detail::algorithm::order_option Order = detail::algorithm::any_order>
void transform_reduce(const queue& q, A&& a, B&& b, Out&& out, const detail::value_of<Out>& init, const Op& op,
                      const F& f, Order = {}) {
  namespace impl = detail::algorithm;
  const auto first = impl::reading(q, a);
  const auto second = impl::reading(q, b);
  const auto to = impl::writing(q, out);
  impl::check("transform_reduce", {{"an input", first, a.size()}, {"an input", second, a.size()}}, {{"out", to, 1}});
  impl::reduce_kernel<Backends, Order>(q, first.extents(), to, init, op, impl::apply_to_elements{}, f, first, second);
}

/// The reproducible form for one input.
template <class Backends = detail::compiled_backends, detail::algorithm::sequence In, detail::algorithm::output Out,
          detail::algorithm::operator_for<detail::value_of<Out>> Op,
          detail::algorithm::function<detail::value_of<Out>, detail::value_of<In>> F>
void transform_reduce(const queue& q, In&& in, Out&& out, const detail::value_of<Out>& init, const Op& op, const F& f,
                      detail::algorithm::fixed_order order) {
  namespace impl = detail::algorithm;
  const auto from = impl::reading(q, in);
  impl::check("transform_reduce", {{"in", from, in.size()}}, {{"out", impl::writing(q, out), 1}});
  q.parallel_reduce<Backends>(in.size(), out, init, op, impl::apply_to_elements{}, f, from, order);
}

}  // namespace heddle
