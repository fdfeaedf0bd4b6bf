#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <system_error>

#include "csv.hpp"
#include "table.hpp"

namespace clusters {
namespace {

std::string contents_of(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::fopen(path.c_str(), "rb"), std::fclose};
  std::string text;
  char block[1 << 16];
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    const std::string_view read{block, std::fread(block, 1, sizeof block, file.get())};
    text += read.substr(0, read.find('\0'));
    if (read.find('\0') != read.npos) {
      throw std::runtime_error{path + ':' + std::to_string(1 + std::ranges::count(text, '\n')) +
                               ": this is not UTF-8 text: unpack the file, or save it as UTF-8 CSV"};
    }
  }
  if (!file || std::ferror(file.get())) throw std::system_error{errno, std::generic_category(), path + ": cannot read"};
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

/// False unless all of `text` is the number.
template <class T>
bool parse(std::string_view text, T& number) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size();
}

/// "Geometry ID" names geometry_id: case, spaces, hyphens and underscores do not count.
bool names(std::string_view field, std::string_view name) {
  const auto letters = [](std::string_view word) {
    std::string kept;
    for (const unsigned char c : word) {
      if (c != ' ' && c != '-' && c != '_') kept += static_cast<char>(std::tolower(c));
    }
    return kept;
  };
  return letters(field) == letters(name);
}

/// The table at its header: of the rows above the data, and of all separators, the first with the most known names.
table find_header(const std::string& path, std::string_view text) {
  constexpr int most_rows = 100;
  const auto is_known = [](std::string_view field) {
    return std::ranges::any_of(
        std::initializer_list<const char*>{"geometry_id", "module_id", "channel0", "channel1", "value"},
        [&](const char* name) { return names(field, name); });
  };
  const auto is_number = [](std::string_view field) {
    return !field.empty() && field.find_first_not_of("0123456789.,") == field.npos;
  };

  std::optional<table> best;
  std::ptrdiff_t best_count = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    table rows{path, text, separator};
    try {
      for (int seen = 0; seen < most_rows && rows.next_row(); ++seen) {
        if (const auto count = std::ranges::count_if(rows.fields, is_known); count > best_count) {
          best = rows;
          best_count = count;
        }
        if (std::ranges::count_if(rows.fields, is_number) >= 3) break;  // data, which must never pass for a title
      }
    } catch (const std::runtime_error&) {
      continue;  // quotes make no sense with the wrong separator
    }
  }
  if (best) return *best;
  table rows{path, text, ','};
  if (!rows.next_row()) throw rows.error("the file is empty, but must start with a header");
  return rows;
}

struct column {
  std::string name;
  std::size_t index;
};

/// The header's column that has the first of `choices`, or failing that the next.
column find_column(const table& header, std::initializer_list<std::string> choices) {
  std::string wanted;
  for (const std::string& name : choices) {
    const auto matches = [&](std::string_view field) { return names(field, name); };
    const auto found = std::ranges::find_if(header.fields, matches);
    if (std::ranges::count_if(header.fields, matches) > 1)
      throw header.error("the header has " + name + " more than once");
    if (found != header.fields.end()) return {name, static_cast<std::size_t>(found - header.fields.begin())};
    wanted += (wanted.empty() ? "" : " or ") + name;
  }
  throw header.error("the header has no column " + wanted);
}

/// Quotes the start of the field, in whole characters and on one line.
std::runtime_error bad_field(const table& row, const column& c, const std::string& objection) {
  const std::string_view field = row.fields[c.index];
  std::size_t length = std::min<std::size_t>(field.size(), 40);
  while (length > 0 && length < field.size() && (field[length] & 0xC0) == 0x80) --length;
  std::string shown{field.substr(0, length)};
  std::ranges::replace_if(shown, [](unsigned char byte) { return std::iscntrl(byte); }, '?');
  return row.error(c.name + " is \"" + shown + (length < field.size() ? "...\", " : "\", ") + objection);
}

/// 12.0 and 12,00 are 12. Not so 12.000, which may be twelve thousand, nor an id that a double would have rounded.
std::uint64_t integer_in(const table& row, const column& c, std::uint64_t most, const char* most_in_words) {
  const std::string_view field = row.fields[c.index];
  std::uint64_t number = 0;
  if (parse(field, number) && number <= most) return number;

  const std::size_t mark = std::min(field.find_first_of(".,"), field.size());
  const std::string_view fraction = field.substr(std::min(mark + 1, field.size()));
  const bool is_whole = parse(field.substr(0, mark), number) && number <= most && fraction.size() != 3 &&
                        fraction.find_first_not_of('0') == fraction.npos;
  if (is_whole && number < std::uint64_t{1} << 53) return number;
  const bool is_rounded = is_whole || field.find("E+") != field.npos || field.find("e+") != field.npos;
  throw bad_field(row, c,
                  std::string{"but must be an integer from 0 to "} + most_in_words +
                      (is_rounded ? ". It may have lost digits: keep this column as text" : ""));
}

/// Reads a column whose decimal mark is a point throughout, or a comma throughout.
class decimal_column {
public:
  explicit decimal_column(column c) : column_{std::move(c)} {}

  double read(const table& row) {
    std::string& field = plain_ = row.fields[column_.index];
    if (field.starts_with("\u2212")) field.erase(0, 2).front() = '-';  // the minus sign of some locales
    const std::size_t at = std::min(field.find_first_of(".,"), field.size());
    const char mark = at < field.size() ? field[at] : mark_;
    if (at < field.size() && mark == ',') {
      field[at] = '.';
      if (!may_be_thousands(field, at)) is_sure_ = true;
      else if (!doubt_)
        doubt_ =
            bad_field(row, column_, "whose comma may mark decimals or thousands: use decimal points and no grouping");
    }

    double number = 0;
    if (!parse(field, number) || !(std::abs(number) <= max_value)) {
      throw bad_field(row, column_, "but must be a number such as 0.25, from -1e100 to 1e100");
    }
    if (mark_ != 0 && mark != mark_) {
      throw bad_field(row, column_,
                      std::string{"but an earlier one has \""} + mark_ + "\": use one decimal mark and no grouping");
    }
    mark_ = mark;
    return number;
  }

  /// After the last row: 1,234 is only read if some other value, such as 0,5, shows what the comma means.
  void require_sure() const {
    if (doubt_ && !is_sure_) throw std::runtime_error{*doubt_};
  }

private:
  static bool may_be_thousands(std::string_view field, std::size_t mark) {
    const std::size_t first = field.find_first_not_of("+-");
    return field[first] != '0' && mark > first && mark - first <= 3 && field.size() - mark == 4;
  }

  column column_;
  std::string plain_;  // kept for its capacity
  char mark_ = 0;
  bool is_sure_ = false;
  std::optional<std::runtime_error> doubt_;
};

}  // namespace

std::vector<cell> read_cells(const std::string& path) {
  const std::string text = contents_of(path);
  table rows = find_header(path, text);
  const std::size_t width = rows.fields.size();
  const column module = find_column(rows, {"geometry_id", "module_id"});
  const column channel0 = find_column(rows, {"channel0"});
  const column channel1 = find_column(rows, {"channel1"});
  decimal_column values{find_column(rows, {"value"})};

  std::vector<cell> cells;
  while (rows.next_row()) {
    if (rows.fields.size() != width) {
      throw rows.error("the header has " + std::to_string(width) + " fields, but this row has " +
                       std::to_string(rows.fields.size()));
    }
    if (cells.size() == max_cells) throw rows.error("there are more than 2^31 - 1 rows");
    const std::uint64_t id = integer_in(rows, module, UINT64_MAX, "2^64 - 1");
    const std::uint32_t x = integer_in(rows, channel0, max_channel, "2^31 - 1");
    const std::uint32_t y = integer_in(rows, channel1, max_channel, "2^31 - 1");
    cells.push_back(cell::at(id, x, y, values.read(rows)));
  }
  values.require_sure();
  return cells;
}

bool ids_look_rounded(std::span<const cell> cells) {
  const auto is_cut = [](std::uint64_t id) {
    while (id >= 1'000'000'000'000'000 && id % 10 == 0) id /= 10;
    return id < 1'000'000'000'000'000;
  };
  return std::ranges::all_of(cells, is_cut, &cell::module) &&
         std::ranges::any_of(cells, [](const cell& c) { return c.module >= 10'000'000'000'000'000; });
}

}  // namespace clusters
