// The algorithms for tables. Both sort row numbers by `sort_by_key`, which argument-dependent lookup finds.
#pragma once

#include <heddle/algorithm/counted.hpp>
#include <heddle/soa_buffer.hpp>

namespace heddle {
namespace detail::algorithm {

using row_number = std::uint32_t;

/// Numbers the rows, and gives those in no group the key after the last.
struct number_and_key {
  template <class Index>
  HEDDLE_FN void operator()(std::size_t i, auto in, const auto& key_of, std::size_t groups, view<row_number> keys,
                            view<Index> rows) const {
    keys[i] = static_cast<row_number>(i < in.size() ? lesser(static_cast<std::size_t>(key_of(in[i])), groups) : groups);
    rows[i] = static_cast<Index>(i);
  }
};

/// By bisection, which takes every item as long, however many groups are empty or large.
struct find_offsets {
  template <class Index>
  HEDDLE_FN void operator()(std::size_t group, view<const row_number> sorted_keys, view<Index> offsets) const {
    std::size_t low = 0;
    for (std::size_t high = sorted_keys.size(); low < high;) {
      const std::size_t middle = low + (high - low) / 2;
      if (sorted_keys[middle] < group) low = middle + 1;
      else high = middle;
    }
    offsets[group] = static_cast<Index>(low);
  }
};

struct number_rows {
  template <class Key>
  HEDDLE_FN void operator()(std::size_t i, view<Key> keys, view<Key> copy, view<row_number> rows) const {
    copy[i] = keys[i];
    rows[i] = static_cast<row_number>(i);
  }
};

struct gather_rows {
  template <class Row>
  HEDDLE_FN void operator()(std::size_t i, soa_view<Row> table, view<const row_number> rows, view<Row> out) const {
    out[i] = table[rows[i]];
  }
};

struct store_rows {
  template <class Row, class Key>
  HEDDLE_FN void operator()(std::size_t i, view<Row> rows, soa_view<Row> table, view<Key> sorted,
                            view<Key> keys) const {
    table[i] = rows[i];
    keys[i] = sorted[i];
  }
};

}  // namespace detail::algorithm

/// A one-to-many table from integer keys: `members[offsets[k]]` up to `members[offsets[k + 1] - 1]` are the positions
/// in `in`, ascending, whose `key_of(in[i])` is k. There are `offsets.size() - 1` groups, and any other key, a negative
/// one too, is in none. `members` needs room for all of `in`, which may be an append_buffer or a counted_view.
template <class Backends = detail::compiled_backends, class In, detail::algorithm::output Offsets,
          detail::algorithm::output_of<detail::value_of<Offsets>> Members, class KeyOf = detail::algorithm::unchanged>
  requires(detail::algorithm::sequence<In> || detail::algorithm::counted_sequence<In>)
void group_by(const queue& q, In&& in, Offsets&& offsets, Members&& members, const KeyOf& key_of = {}) {
  namespace a = detail::algorithm;
  using index = detail::value_of<Offsets>;
  using key =
      std::remove_cvref_t<decltype(detail::lambda_for<false>(key_of)(std::declval<const a::value_in_sequence<In>&>()))>;
  static_assert(std::integral<key> || std::is_enum_v<key>,
                "heddle: group_by takes integer keys, or as its last argument a function that gives each element's");
  static_assert(std::integral<index>, "heddle: group_by's offsets and members are integers");
  if constexpr (std::integral<key> || std::is_enum_v<key>) {
    const auto room = [&] {
      if constexpr (a::sequence<In>) return a::reading(q, in);
      else return a::room_of(a::counted_of(q, in));
    }();
    const std::size_t n = room.size();
    a::check("group_by", {{"in", room, n}},
             {{"offsets", a::writing(q, offsets), offsets.empty() ? 1 : offsets.size()},
              {"members", a::writing(q, members), n}});
    a::require_at_most("group_by", n, "elements", std::numeric_limits<index>::max());
    a::require_at_most("group_by", offsets.size() - 1, "groups", UINT32_MAX);

    const a::scratch<a::row_number> keys{q, n};
    const view<index> rows = members.subview(0, n);
    q.parallel_for<Backends>(n, a::number_and_key{}, std::as_const(in), key_of, offsets.size() - 1, keys.all(), rows);
    sort_by_key<Backends>(q, keys.all(), rows);
    q.parallel_for<Backends>(offsets.size(), a::find_offsets{}, keys.all(), offsets);
  }
}

/// As `sort`, and each row of `table` moves with its key. The keys may be one of its columns.
template <class Backends = detail::compiled_backends, detail::algorithm::output Keys, class Row,
          detail::algorithm::function<bool, detail::value_of<Keys>, detail::value_of<Keys>> Less = less<>>
void sort_by_key(const queue& q, Keys&& keys, soa_buffer<Row>& table, const Less& before = {}) {
  namespace a = detail::algorithm;
  const std::size_t n = table.size();
  a::check("sort_by_key", {{"keys", a::writing(q, keys), n}}, {});
  a::require_at_most("sort_by_key", n, "rows", UINT32_MAX);

  const a::scratch<detail::value_of<Keys>> sorted{q, n};
  const a::scratch<a::row_number> order{q, n};
  q.parallel_for<Backends>(n, a::number_rows{}, keys, sorted.all(), order.all());
  sort_by_key<Backends>(q, sorted.all(), order.all(), before);
  const a::scratch<Row> rows{q, n};
  q.parallel_for<Backends>(n, a::gather_rows{}, table, order.all(), rows.all());
  q.parallel_for<Backends>(n, a::store_rows{}, rows.all(), table, sorted.all(), keys);
}

}  // namespace heddle
