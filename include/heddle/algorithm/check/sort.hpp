// The checked build's sort. Only the ranges and the user's comparison need checking, so the checker does the rest.
#pragma once

#include <heddle/algorithm/portable/tile.hpp>
#include <heddle/algorithm/serial.hpp>
#include <heddle/backend/check/launcher.hpp>

namespace heddle::detail::algorithm {

template <class Backends>
struct in_checker : portable<Backends, check::launcher> {};

/// The kernel, as reports name it.
struct checked_sort {
  template <class Key, class Value, class Less>
  void operator()(std::size_t item, records<Key, Value> data, std::size_t n, const Less& before) const {
    const auto compare = [](const void* less, const void* one, const void* other) __attribute__((flatten)) {
      return static_cast<bool>(
          (*static_cast<const Less*>(less))(*static_cast<const Key*>(one), *static_cast<const Key*>(other)));
    };
    const std::size_t value_bytes = records<Key, Value>::has_values ? sizeof(Value) : 0;
    if (item == 0) check::sort({{data.keys, sizeof(Key)}, {data.values, value_bytes}, n, compare, &before});
  }
};

template <class B, class Key, class Value, class Less>
void run_merge_sort(const in_checker<B>& on, records<Key, Value> data, std::size_t n, const Less& before) {
  on.q.parallel_for(2, checked_sort{}, data, n, before);
}

template <class B, class Key, class Value, bool Descending>
void run_radix_sort(const in_checker<B>& on, records<Key, Value> data, std::size_t n,
                    radix_order<Key, Descending> order) {
  run_merge_sort(on, data, n, order);
}

}  // namespace heddle::detail::algorithm
