// The numbers in a column, as programs and spreadsheets spell them. What could mean two numbers is refused.
#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "cells.hpp"
#include "table.hpp"

namespace clusters {

struct column {
  std::string name;
  std::size_t index;
};

/// False unless all of `text` is the number.
template <class T>
bool parse(std::string_view text, T& number) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

/// Quotes the start of the field, in whole characters and on one line.
inline std::runtime_error bad_field(const table& row, const column& c, const std::string& objection) {
  const std::string_view field = row.fields[c.index];
  std::size_t length = std::min<std::size_t>(field.size(), 40);
  while (length > 0 && length < field.size() && (field[length] & 0xC0) == 0x80) --length;
  std::string shown{field.substr(0, length)};
  std::ranges::replace_if(shown, [](unsigned char byte) { return std::iscntrl(byte); }, '?');
  return row.error(c.name + " is \"" + shown + (length < field.size() ? "...\", " : "\", ") + objection);
}

/// Reads a column of integers. 12.0, 12,00 and 1.2E+01 are 12. Not so 12.000, which may be twelve thousand, nor a
/// number that may have been rounded.
class integer_column {
public:
  integer_column(std::uint64_t most, const char* most_in_words) : most_{most}, most_in_words_{most_in_words} {}

  std::uint64_t read(const table& row, const column& c) {
    const std::string_view field = row.fields[c.index];
    std::uint64_t number = 0;
    if (parse(field, number) && number <= most_) return number;

    const std::optional<whole_number> whole = as_whole_number(field);
    const bool is_in_range = whole && parse(whole->digits, number) && number <= most_;
    if (!is_in_range || number >= std::uint64_t{1} << 53) {  // from there on a double lacks some integers
      throw bad_field(row, c,
                      std::string{"but must be an integer from 0 to "} + most_in_words_ +
                          (is_in_range ? ". It may have lost digits: keep this column as text" : ""));
    }
    if (whole->has_exponent) precision_ = std::max(precision_, whole->precision);
    if (whole->digits.size() > std::max(whole->precision, doubted_digits_) && number != 0) {
      doubted_digits_ = whole->digits.size();
      doubt_ = bad_field(row, c, "which may have lost digits: save this column as plain integers or as text");
    }
    return number;
  }

  /// After the last row: 1.2E+02 may have been 123, unless another number, such as 1.01E+02, shows three digits kept.
  void require_sure() const {
    if (doubt_ && doubted_digits_ > precision_) throw std::runtime_error{*doubt_};
  }

private:
  struct whole_number {
    std::string digits;
    std::size_t precision;  ///< the digits that were written
    bool has_exponent;
  };

  static std::optional<whole_number> as_whole_number(std::string_view field) {
    if (field.starts_with('+')) field.remove_prefix(1);
    const std::string_view mantissa = field.substr(0, field.find_first_of("eE"));
    const std::string_view units = mantissa.substr(0, mantissa.find_first_of(".,"));
    const std::string_view fraction = mantissa.substr(std::min(units.size() + 1, mantissa.size()));
    const bool has_exponent = mantissa.size() < field.size();
    std::uint8_t exponent = 0;
    if (has_exponent ? !parse(field.substr(mantissa.size() + 1), exponent) : fraction.size() == 3) return std::nullopt;
    if (units.empty() || fraction.find_first_not_of('0', exponent) != fraction.npos) return std::nullopt;

    whole_number whole{std::string{units}.append(fraction), units.size() + fraction.size(), has_exponent};
    whole.digits.resize(units.size() + exponent, '0');
    return whole;
  }

  std::uint64_t most_;
  const char* most_in_words_;
  std::size_t precision_ = 0, doubted_digits_ = 0;
  std::optional<std::runtime_error> doubt_;
};

/// Reads a column whose decimal mark is a point throughout, or a comma throughout.
class decimal_column {
public:
  double read(const table& row, const column& c) {
    std::string& field = plain_ = row.fields[c.index];
    if (field.starts_with("\u2212")) field.erase(0, 2).front() = '-';  // the minus sign of some locales
    const std::size_t at = std::min(field.find_first_of(".,"), field.size());
    const char mark = at < field.size() ? field[at] : mark_;
    if (at < field.size() && mark == ',') {
      field[at] = '.';
      if (!may_be_thousands(field, at)) is_sure_ = true;
      else if (!doubt_)
        doubt_ = bad_field(row, c, "whose comma may mark decimals or thousands: use decimal points and no grouping");
    }

    if (at == field.size()) has_integers_ = true;
    else if (mark == '.' && !may_be_thousands(field, at)) is_sure_ = true;

    double number = 0;
    if (!parse(field, number) || !(std::abs(number) <= max_value)) {
      throw bad_field(row, c, "but must be a number such as 0.25, from -1e100 to 1e100");
    }
    if (mark_ != 0 && mark != mark_) {
      throw bad_field(row, c,
                      std::string{"but an earlier one has \""} + mark_ + "\": use one decimal mark and no grouping");
    }
    mark_ = mark;
    return number;
  }

  /// After the last row: 1,234 is only read if some other value, such as 0,5, shows what the comma means.
  void require_sure() const {
    if (doubt_ && !is_sure_) throw std::runtime_error{*doubt_};
  }

  /// Whether it is like 950 and 11.810 throughout, as where a point marks thousands.
  bool looks_grouped() const { return mark_ == '.' && has_integers_ && !is_sure_; }

private:
  static bool may_be_thousands(std::string_view field, std::size_t mark) {
    const std::size_t first = field.find_first_not_of("+-");
    return field[first] != '0' && mark > first && mark - first <= 3 && field.size() - mark == 4;
  }

  std::string plain_;  // kept for its capacity
  char mark_ = 0;
  bool is_sure_ = false;  ///< that the mark is not for thousands
  bool has_integers_ = false;
  std::optional<std::runtime_error> doubt_;
};

}  // namespace clusters
