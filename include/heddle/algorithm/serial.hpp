// The steps that one item of a GPU and one thread of a CPU take alike.
#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/collective/values.hpp>
#include <heddle/core/operators.hpp>
#include <heddle/core/view.hpp>

namespace heddle::detail::algorithm {

struct unchanged {
  template <class T>
  HEDDLE_DETAIL_FN const T& operator()(const T& x) const {
    return x;
  }
};

/// `f(data[i])` as a T.
template <class T, class In, class F>
struct mapped {
  const In* data;
  F f;

  HEDDLE_DETAIL_FN T operator[](std::size_t i) const { return static_cast<T>(f(data[i])); }
  HEDDLE_DETAIL_FN mapped operator+(std::size_t i) const { return {data + i, f}; }
};

/// Values combined in order. It starts empty, as an operator need not have an identity.
template <class T>
struct running {
  HEDDLE_DETAIL_FN running() : sum{zeroed<T>()} {}
  HEDDLE_DETAIL_FN explicit running(no_init) : running{} {}
  HEDDLE_DETAIL_FN explicit running(const T& init) : any{true} { sum.value = init; }

  template <class Op>
  HEDDLE_DETAIL_FN void add(const T& x, const Op& op) {
    sum.value = any ? detail::combine(op, sum.value, x) : x;
    any = true;
  }
  HEDDLE_DETAIL_FN const T& operator*() const { return sum.value; }

  slot<T> sum;
  bool any = false;
};

// A selection is `keep(x, previous)`, where `previous` is null for the first element.

template <class Predicate>
struct satisfies {
  Predicate predicate;

  template <class T>
  HEDDLE_DETAIL_FN bool operator()(const T& x, const T*) const {
    return static_cast<bool>(predicate(x));
  }
};

struct starts_run {
  template <class T>
  HEDDLE_DETAIL_FN bool operator()(const T& x, const T* previous) const {
    return previous == nullptr || !(*previous == x);
  }
};

/// A stretch of a reduce_by_key: how many runs start in it, and the values since the last start combined.
template <class Value, class Count = std::size_t>
struct stretch {
  Count runs;
  Value open;
};

template <class Op>
struct join_stretches {
  Op op;

  template <class Stretch>
  HEDDLE_DETAIL_FN Stretch operator()(const Stretch& a, const Stretch& b) const {
    return {a.runs + b.runs, b.runs != 0 ? b.open : detail::combine(op, a.open, b.open)};
  }
};

/// Keys, each with a value unless that is `no_value`.
struct no_value {};
template <class Key, class Value>
struct records {
  static constexpr bool has_values = !std::same_as<Value, no_value>;
  static constexpr std::size_t record_bytes = sizeof(Key) + (has_values ? sizeof(Value) : 0);

  Key* keys;
  Value* values;

  HEDDLE_DETAIL_FN void set(std::size_t i, const records& from, std::size_t j) const {
    keys[i] = from.keys[j];
    if constexpr (has_values) values[i] = from.values[j];
  }
};

/// Where a reduce_by_key writes.
template <class Key, class Value>
struct run_writer {
  records<Key, Value> out;
  std::size_t* count;

  /// Adds one element to `so_far`. If it starts a run, writes its key and the result of the run before.
  template <class Join>
  HEDDLE_DETAIL_FN void add(running<stretch<Value>>& so_far, const Key& key, const stretch<Value>& element,
                            const Join& join) const {
    if (element.runs != 0) {
      out.keys[so_far.any ? (*so_far).runs : 0] = key;
      if (so_far.any) out.values[(*so_far).runs - 1] = (*so_far).open;
    }
    so_far.add(element, join);
  }
  HEDDLE_DETAIL_FN void finish(const stretch<Value>& all) const {
    out.values[all.runs - 1] = all.open;
    *count = all.runs;
  }
};

inline constexpr std::uint32_t radix = 256;

/// Numbers in ascending or descending order, as unsigned integers whose bytes a radix sort takes in turn.
/// -0 equals +0. Ascending, a NaN with the sign bit comes before everything, and one without after.
template <class Key, bool Descending>
struct radix_order {
  using bits_type = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;

  HEDDLE_DETAIL_FN static bits_type bits(Key key) {
    constexpr bits_type sign = bits_type{1} << (8 * sizeof(Key) - 1);
    bits_type ordered;
    if constexpr (real<Key>) {
      const bits_type raw = __builtin_bit_cast(bits_like<Key>, key);
      ordered = raw > sign ? raw ^ (sign | (sign - 1)) : raw | sign;
    } else {
      ordered = static_cast<std::make_unsigned_t<Key>>(key) ^ (std::is_signed_v<Key> ? sign : 0);
    }
    return Descending ? ~ordered : ordered;
  }
  HEDDLE_DETAIL_FN static std::uint32_t digit(Key key, std::uint32_t pass) {
    return static_cast<std::uint32_t>(bits(key) >> (8 * pass)) % radix;
  }
  /// The key whose digits are all the highest.
  HEDDLE_DETAIL_FN static Key last() {
    using limits = std::numeric_limits<Key>;
    constexpr bits_like<Key> ones = std::numeric_limits<bits_like<Key>>::max() >> (Descending ? 0 : 1);
    if constexpr (real<Key>) return __builtin_bit_cast(Key, ones);
    else return Descending ? limits::min() : limits::max();
  }
  HEDDLE_DETAIL_FN bool operator()(Key a, Key b) const { return bits(a) < bits(b); }
};

template <class Key>
concept radix_key = number<Key> && !std::same_as<Key, bool> && sizeof(Key) <= 8;

/// A radix sort moves each value once per byte of the key, through a staging area: larger values are merged.
template <class Value>
concept radix_value = sizeof(Value) <= 32;

/// The `radix_order` that `before` amounts to, or else `before`.
template <class Key, class Less>
auto order_for(const Less& before) {
  if constexpr (radix_key<Key> && operator_of<Less, less, Key>) return radix_order<Key, false>{};
  else if constexpr (radix_key<Key> && operator_of<Less, greater, Key>) return radix_order<Key, true>{};
  else return before;
}

/// A stable merge of the sorted neighbours [left, middle) and [middle, end), from some point on.
/// `before(i, j)` compares the elements at two positions.
template <class Index>
struct merge_cursor {
  Index left, middle, right, end;

  /// Skips the first `count` elements of the result, by bisection.
  template <class Before>
  HEDDLE_DETAIL_FN void skip(Index count, const Before& before) {
    Index low = count - lesser<Index>(count, end - right);
    for (Index high = lesser<Index>(count, middle - left); low < high;) {
      const Index taken = low + (high - low) / 2;
      if (before(right + (count - taken - 1), left + taken)) high = taken;
      else low = taken + 1;
    }
    left += low;
    right += count - low;
  }

  /// The position of the next element of the result.
  template <class Before>
  HEDDLE_DETAIL_FN Index next(const Before& before) {
    const bool takes_right = left == middle || (right != end && before(right, left));
    const Index taken = takes_right ? right : left;
    right += takes_right;
    left += !takes_right;
    return taken;
  }
};

/// The cursor for position `at` of the result, when `count` elements in sorted runs of `run` are merged in pairs.
template <class Index, class Before>
HEDDLE_DETAIL_FN merge_cursor<Index> merge_from(Index at, Index run, Index count, const Before& before) {
  const Index first = at - at % (2 * run);
  const Index middle = lesser<Index>(first + run, count);
  merge_cursor<Index> cursor{first, middle, middle, lesser<Index>(middle + run, count)};
  cursor.skip(at - first, before);
  return cursor;
}

}  // namespace heddle::detail::algorithm
