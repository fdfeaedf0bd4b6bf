#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "csv.hpp"
#include "numbers.hpp"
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
  return text;
}

/// "Geometry ID" names geometry_id: case, spaces, hyphens and underscores do not count.
bool names(std::string_view field, std::string_view name) {
  const auto letters = [](std::string_view word) {
    std::string kept;
    for (const unsigned char c : word) {
      if (c != ' ' && c != '-' && c != '_' && c != '"') kept += static_cast<char>(std::tolower(c));
    }
    return kept;
  };
  return letters(field) == letters(name);
}

bool is_known(std::string_view field) {
  return std::ranges::any_of(
      std::initializer_list<const char*>{"geometry_id", "module_id", "channel0", "channel1", "value"},
      [&](const char* name) { return names(field, name); });
}

bool is_number(std::string_view field) {
  return field.find_first_of("0123456789.,") == 0 && field.find_first_not_of("0123456789.,eE+") == field.npos;
}

bool has_column(const table& row, std::string_view name) {
  return std::ranges::any_of(row.fields, [&](std::string_view field) { return names(field, name); });
}

/// Whether it is a whole header as it stands, and not only once it is taken for a comment or for words.
bool is_plain_header(const table& row) {
  return !row.parts_at_spaces() && (has_column(row, "geometry_id") || has_column(row, "module_id")) &&
         has_column(row, "channel0") && has_column(row, "channel1") && has_column(row, "value");
}

/// Drops the "#" that NumPy puts before a header. One that tells two columns apart stays.
table uncommented(table row) {
  std::string_view& first = row.fields.front();
  if (first == "#" && row.parts_at_spaces()) row.fields.erase(row.fields.begin());
  else if (first.starts_with('#') && !has_column(row, first.substr(1))) first.remove_prefix(1);
  return row;
}

/// The table at its header: of the rows above the data, and of all separators, the first with the most known names. A
/// plain header beats any other, which may be a title that lists the columns.
table find_header(const std::string& path, std::string_view text) {
  constexpr int most_rows = 100;
  std::optional<table> best;
  std::pair<bool, std::ptrdiff_t> best_rank{false, 0};
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    table rows{path, text, separator};
    try {
      for (int seen = 0; seen < most_rows && rows.next_row(); ++seen) {
        const std::pair rank{is_plain_header(rows), std::ranges::count_if(uncommented(rows).fields, is_known)};
        if (rank > best_rank) {
          best = rows;
          best_rank = rank;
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

/// Where the columns are, from a header on.
struct layout {
  explicit layout(const table& header)
      : width{header.fields.size()},
        module{find_column(header, {"geometry_id", "module_id"})},
        channel0{find_column(header, {"channel0"})},
        channel1{find_column(header, {"channel1"})},
        value{find_column(header, {"value"})} {}

  /// A quick test, which no header passes.
  bool looks_like_data(const table& row) const {
    return row.fields.size() == width && row.fields[module.index].find_first_of("0123456789") == 0;
  }

  std::size_t width;
  column module, channel0, channel1, value;
};

/// As where two files were joined.
bool is_another_header(const table& row) {
  return std::ranges::count_if(row.fields, is_known) >= 3 && std::ranges::none_of(row.fields, is_number);
}

/// As NumPy writes them. A spreadsheet's #N/A is none.
bool is_comment(const table& row) { return row.fields.front().starts_with("# ") || row.fields.front() == "#"; }

/// Whether there are ids of 17 digits or more, and all ids have only zeros after the 15 that a spreadsheet keeps.
bool ids_look_rounded(std::span<const cell> cells) {
  const auto is_cut = [](std::uint64_t id) {
    while (id >= 1'000'000'000'000'000 && id % 10 == 0) id /= 10;
    return id < 1'000'000'000'000'000;
  };
  return std::ranges::all_of(cells, is_cut, &cell::module) &&
         std::ranges::any_of(cells, [](const cell& c) { return c.module >= 10'000'000'000'000'000; });
}

}  // namespace

std::vector<cell> read_cells(const std::string& path, const std::function<void(const char*)>& warn) {
  const std::string text = contents_of(path);
  table rows = find_header(path, text);
  layout columns{uncommented(rows)};
  integer_column ids{UINT64_MAX, "2^64 - 1"}, xs{max_channel, "2^31 - 1"}, ys = xs;
  decimal_column values;

  std::vector<cell> cells;
  while (rows.next_row()) {
    if (!columns.looks_like_data(rows)) {
      if (is_another_header(rows)) {
        columns = layout{uncommented(rows)};
        continue;
      }
      if (is_comment(rows) && (rows.fields.size() != columns.width || columns.module.index == 0)) continue;
    }
    if (rows.fields.size() != columns.width) {
      throw rows.error("the header has " + std::to_string(columns.width) + " fields, but this row has " +
                       std::to_string(rows.fields.size()));
    }
    if (cells.size() == max_cells) throw rows.error("there are more than 2^31 - 1 rows");
    const std::uint64_t id = ids.read(rows, columns.module);
    const std::uint32_t x = xs.read(rows, columns.channel0);
    const std::uint32_t y = ys.read(rows, columns.channel1);
    cells.push_back(cell::at(id, x, y, values.read(rows, columns.value)));
  }
  for (const integer_column* integers : {&ids, &xs, &ys}) integers->require_sure();
  values.require_sure();
  if (warn && ids_look_rounded(cells)) {
    warn(
        "no id has more than 15 significant digits. If a spreadsheet rounded them, distinct modules have merged: keep "
        "that column as text");
  }
  if (warn && values.looks_grouped()) {
    warn(
        "every point in a value has three digits after it, and was read as a decimal point. If it marks thousands, "
        "save the file with no grouping");
  }
  return cells;
}

}  // namespace clusters
