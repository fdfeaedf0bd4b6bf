// What a kernel sees of an soa_buffer.
#pragma once

#include <heddle/container/fields.hpp>
#include <heddle/core/view.hpp>

namespace heddle {

template <class Row>
class soa_buffer;

/// The columns of a table whose rows are the struct `Row`, which may be const. It owns nothing.
///
///     hits[i][&hit::energy] *= gain;           // one field
///     const hit h = hits[i];                   // all of a row
///     view<float> xs = hits.column(&hit::x);
///
/// It holds a pointer for each column, and a constant member pointer picks one at no cost.
template <class Row>
class soa_view {
  template <class Field>
  using like_row = std::conditional_t<std::is_const_v<Row>, const Field, Field>;

public:
  using value_type = detail::without_cv<Row>;

  /// Stands for one row.
  class reference {
  public:
    reference(const reference&) = default;
    ~reference() = default;

    template <class Field>
    HEDDLE_DETAIL_FN like_row<Field>& operator[](Field value_type::* member) const {
      return table_.column(member)[index_];
    }

    HEDDLE_DETAIL_FN operator value_type() const {
      detail::slot<value_type> row;
      detail::for_each_field(row.value, [&]<class Field>(int c, Field& field) { field = cell<Field>(c); });
      return row.value;
    }

    // NOLINTBEGIN(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment): these assign the row
    HEDDLE_DETAIL_FN const reference& operator=(const value_type& row) const {
      static_assert(!std::is_const_v<Row>, "heddle: these rows are const: pass an soa_buffer that is not");
      if constexpr (!std::is_const_v<Row>) {
        detail::for_each_field(row, [&]<class Field>(int c, const Field& field) { cell<Field>(c) = field; });
      }
      return *this;
    }
    HEDDLE_DETAIL_FN const reference& operator=(const reference& other) const { return *this = value_type(other); }
    // NOLINTEND(misc-unconventional-assign-operator, bugprone-unhandled-self-assignment)

  private:
    friend soa_view;
    HEDDLE_DETAIL_FN reference(const soa_view& table, std::size_t index) : table_{table}, index_{index} {}

    template <class Field>
    HEDDLE_DETAIL_FN like_row<Field>& cell(int c) const {
      return table_.template column_at<Field>(c)[index_];
    }

    soa_view table_;
    std::size_t index_;
  };

  soa_view() = default;

  template <class Mutable>
    requires(std::same_as<const Mutable, Row> && !std::is_const_v<Mutable>)
  HEDDLE_DETAIL_FN soa_view(const soa_view<Mutable>& other) : size_{other.size_} {
    HEDDLE_UNROLL
    for (int c = 0; c < detail::field_count<Row>; ++c) columns_[c] = other.columns_[c];
  }

  HEDDLE_DETAIL_FN std::size_t size() const { return size_; }
  HEDDLE_DETAIL_FN bool empty() const { return size_ == 0; }
  HEDDLE_DETAIL_FN reference operator[](std::size_t i) const { return {*this, i}; }

  template <class Field>
  HEDDLE_DETAIL_FN view<like_row<Field>> column(Field value_type::* member) const {
    view<like_row<Field>> found;
    detail::slot<value_type> row;  // only its fields' addresses count
    const auto offset_of = [&](const auto& field) {
      return reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&row);
    };
    detail::for_each_field(row.value, [&]<class Other>(int c, Other& field) {
      if constexpr (std::same_as<Other, Field>) {
        if (offset_of(field) == offset_of(row.value.*member)) found = column_at<Field>(c);
      }
    });
    return found;
  }

private:
  template <class>
  friend class soa_view;
  friend soa_buffer<value_type>;

  template <class Field>
  HEDDLE_DETAIL_FN view<like_row<Field>> column_at(int c) const {
    return {static_cast<Field*>(columns_[c]), size_};
  }

  void* columns_[detail::field_count<Row> > 0 ? detail::field_count<Row> : 1]{};
  std::size_t size_ = 0;
};

}  // namespace heddle
