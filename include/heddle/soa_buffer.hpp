// A table that is stored as a structure of arrays, so that neighbouring items read neighbouring addresses.
#pragma once

#include <heddle/container/soa_view.hpp>
#include <heddle/launch/arguments.hpp>

namespace heddle {

/// Owns a column for each field of the plain struct `Row`, all in one uninitialised allocation. As a kernel argument it
/// arrives as an `soa_view`. It is released as a `buffer` is, and `q.copy` and `q.download` take it in one transfer.
template <class Row>
class soa_buffer {
public:
  using value_type = Row;

  soa_buffer() = default;
  soa_buffer(const queue& q, std::size_t size, memory_kind kind = memory_kind::device)
      : impl_{q, {ceil_div(size, rows_a_block), row_bytes()}, kind}, size_{size} {}

  /// A table of these rows. It waits as `q.upload` does.
  soa_buffer(const queue& q, std::span<const Row> rows, memory_kind kind = memory_kind::device)
      : soa_buffer{q, rows.size(), kind} {
    std::vector<line> columns(impl_.size());
    const soa_view<Row> table = over(columns.data());
    for (std::size_t i = 0; i < size_; ++i) table[i] = rows[i];
    q.copy(impl_, std::move(columns));
  }

  soa_buffer(soa_buffer&& other) noexcept : impl_{std::move(other.impl_)}, size_{std::exchange(other.size_, 0)} {}
  soa_buffer& operator=(soa_buffer&& other) noexcept {
    impl_ = std::move(other.impl_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  soa_buffer(const soa_buffer&)
      HEDDLE_DETAIL_DELETED("heddle: an soa_buffer has one owner: move it, or capture its view()");
  soa_buffer& operator=(const soa_buffer&)
      HEDDLE_DETAIL_DELETED("heddle: an soa_buffer has one owner: move it, or use q.copy");
  ~soa_buffer() = default;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  memory_kind kind() const { return impl_.kind(); }

  soa_view<Row> view() HEDDLE_DETAIL_LIFETIMEBOUND { return over(impl_.data()); }
  soa_view<const Row> view() const HEDDLE_DETAIL_LIFETIMEBOUND { return over(impl_.data()); }

  template <class Field>
  heddle::view<Field> column(Field Row::* member) HEDDLE_DETAIL_LIFETIMEBOUND {
    return view().column(member);
  }
  template <class Field>
  heddle::view<const Field> column(Field Row::* member) const HEDDLE_DETAIL_LIFETIMEBOUND {
    return view().column(member);
  }

private:
  friend detail::access;
  friend detail::transfer_traits<soa_buffer>;

  /// Columns are whole multiples of this many rows, so that each starts on a GPU's cache line.
  static constexpr std::size_t rows_a_block = 128;
  struct alignas(rows_a_block) line {
    std::byte bytes[rows_a_block];
  };
  static_assert(alignof(Row) <= alignof(line), "heddle: an soa_buffer aligns its fields to at most 128 bytes");

  /// The sizes of the fields, with no padding: the lines that a block of rows takes.
  static std::size_t row_bytes() {
    std::size_t sum = 0;
    detail::slot<Row> row;
    detail::for_each_field(row.value, [&](int, const auto& field) { sum += sizeof field; });
    return sum;
  }

  soa_view<Row> over(const line* memory) const {
    soa_view<Row> table;
    table.size_ = size_;
    detail::slot<Row> row;
    detail::for_each_field(row.value, [&](int c, const auto& field) {
      table.columns_[c] = const_cast<line*>(memory);
      memory += impl_.extent(0) * sizeof field;
    });
    return table;
  }

  buffer<line, 2> impl_;
  std::size_t size_ = 0;
};

namespace detail {

template <class Row>
struct argument_traits<soa_buffer<Row>> : argument_defaults {
  static auto store(const auto& site, auto& table) {
    access::impl(access::impl(table)).require_usable_on(site.q);
    return table.view();
  }
};

template <class Row>
struct transfer_traits<soa_buffer<Row>> {
  static void copy(const queue& q, soa_buffer<Row>& to, const soa_buffer<Row>& from) {
    if (to.size() != from.size()) {
      throw error{errc::invalid_argument, "copy: the destination has " + std::to_string(to.size()) +
                                              " rows, but the source has " + std::to_string(from.size())};
    }
    q.copy(to.impl_, from.impl_);
  }

  static std::vector<Row> download(const queue& q, const soa_buffer<Row>& from) {
    const auto columns = q.download(from.impl_);
    const soa_view<Row> table = from.over(columns.data());
    std::vector<Row> rows;
    rows.reserve(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) rows.push_back(table[i]);
    return rows;
  }
};

}  // namespace detail
}  // namespace heddle
