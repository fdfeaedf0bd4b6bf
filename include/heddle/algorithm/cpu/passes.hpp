// The CPU's algorithms that pass over memory once.
#pragma once

#include <cstring>
#include <heddle/algorithm/cpu/blocks.hpp>

namespace heddle::detail::algorithm {

template <class Op, class T>
inline constexpr loops loops_for = known_operator<Op, T> ? loops::vector : loops::scalar;

template <class B, class Out, class F, class... In>
void run_transform(const on_cpu<B>& on, view<Out> out, const F& f, const In*... in) {
  const blocking cut = on.blocks(out.size(), (sizeof(Out) + ... + sizeof(In)));
  for_each_block<transforming, loops::vector>(on.q, cut, [=](const block& b) {
    cpu::vector_loop(b.first, b.end(), [&](std::size_t i) { out[i] = static_cast<Out>(f(in[i]...)); });
  });
}

template <class B, class T, class In, class F, class Op>
void run_reduce(const on_cpu<B>& on, const mapped<T, In, F>& in, std::size_t n, T* out, const T& init, const Op& op) {
  const blocking cut = on.blocks(n, sizeof(In));
  const scratch<T> partial{on.q, cut.blocks()};
  const view<T> totals = partial;
  for_each_block<reducing, loops_for<Op, T>>(
      on.q, cut, [=](const block& b) { totals[b.index] = cpu::reduce_sequence<T>(in + b.first, b.count, op); });
  for_each_block<reducing, loops::scalar>(on.q, blocking{1, 1}, [=](const block&) {
    *out = detail::combine(op, init, cpu::reduce_sequence<T>(totals, totals.size(), op));
  });
}

template <class B, class In, class T, class Init, class Op>
void run_scan(const on_cpu<B>& on, const In* in, view<T> out, const Init& init, const Op& op) {
  constexpr scan_kind kind = std::same_as<Init, no_init> ? scan_kind::inclusive : scan_kind::exclusive;
  relay_blocks<scanning, loops_for<Op, T>, T>(
      on.q, on.blocks(out.size(), sizeof(In)), op,
      [=](const block& b) { return cpu::reduce_sequence<T>(in + b.first, b.count, op); },
      [=](const block& b, const T&, const running<T>& before) {
        running<T> start{init};
        if (before.any) start.add(*before, op);
        std::size_t first = b.first;
        if (!start.any) {
          start.add(static_cast<T>(in[0]), op);
          out[first++] = *start;
        }
        cpu::scan_sequence<T, kind>(in + first, out.data() + first, b.end() - first, *start, op);
      });
}

/// Packs each block in local memory without a branch, as the selection may be unpredictable.
template <class B, class T, class Keep>
void run_select(const on_cpu<B>& on, view<const T> in, T* out, std::size_t* count, const Keep& keep) {
  static_assert(sizeof(T) <= 4096, "heddle: an algorithm's elements may have at most 4096 bytes");
  relay_blocks<selecting, loops::scalar, std::size_t>(
      on.q, on.blocks(in.size(), sizeof(T)), plus<>{},
      [=](const block& b) {
        T* const packed = reinterpret_cast<T*>(b.local);
        std::size_t kept = 0;
        const auto offer = [&](const T* x, const T* previous) {
          const bool keeps = keep(*x, previous);
          packed[kept] = *x;
          kept += keeps;
        };
        const T* const x = in.data() + b.first;
        offer(x, b.first == 0 ? nullptr : x - 1);
        const std::size_t size = b.count;
        HEDDLE_UNROLL
        for (std::size_t i = 1; i < size; ++i) offer(x + i, x + i - 1);
        return kept;
      },
      [=](const block& b, std::size_t kept, const running<std::size_t>& before) {
        const std::size_t offset = before.any ? *before : 0;
        std::memcpy(static_cast<void*>(out + offset), b.local, kept * sizeof(T));
        if (b.end() == in.size()) *count = offset + kept;
      });
}

template <class B, class Key, class Value, class Op>
void run_reduce_by_key(const on_cpu<B>& on, view<const Key> keys, const Value* values,
                       const run_writer<Key, Value>& writer, const Op& op) {
  const join_stretches<Op> join{op};
  const auto element = [=](std::size_t i) {
    return stretch<Value>{starts_run{}(keys[i], i == 0 ? nullptr : &keys[i - 1]) ? 1u : 0u, values[i]};
  };
  relay_blocks<reducing_by_key, loops::scalar, stretch<Value>>(
      on.q, on.blocks(keys.size(), sizeof(Key) + sizeof(Value)), join,
      [=](const block& b) {
        stretch<Value> total = element(b.first);
        for (std::size_t i = b.first + 1; i < b.end(); ++i) total = join(total, element(i));
        return total;
      },
      [=](const block& b, const stretch<Value>&, running<stretch<Value>> sum) {
        for (std::size_t i = b.first; i < b.end(); ++i) writer.add(sum, keys[i], element(i), join);
        if (b.end() == keys.size()) writer.finish(*sum);
      });
}

/// Each thread counts in its local memory if the bins fit there and are fewer than its elements.
template <class B, class T, class Count, class BinOf>
void run_histogram(const on_cpu<B>& on, view<const T> in, view<Count> bins, const BinOf& bin_of) {
  const blocking cut = on.shares(in.size(), 4096);
  const bool is_local = bins.size() <= lesser(cut.size, on.info().max_local_memory / sizeof(Count));
  for_each_block<counting, loops::scalar>(on.q, cut, [=](const block b) {
    const auto count_block = [&](const auto& add_one) {
      for (std::size_t i = b.first; i < b.end(); ++i) {
        if (const auto bin = static_cast<std::size_t>(bin_of(in[i])); bin < bins.size()) add_one(bin);
      }
    };
    if (!is_local) return count_block([&](std::size_t bin) { atomic_ref<Count>{bins[bin]}.fetch_add(1); });
    auto* const own = reinterpret_cast<std::make_unsigned_t<Count>*>(b.local);
    std::fill_n(own, bins.size(), 0);
    count_block([&](std::size_t bin) { ++own[bin]; });
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      if (own[bin] != 0) atomic_ref<Count>{bins[bin]}.fetch_add(static_cast<Count>(own[bin]));
    }
  });
}

}  // namespace heddle::detail::algorithm
