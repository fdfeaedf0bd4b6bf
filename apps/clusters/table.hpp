// The syntax of CSV: rows, fields and quotes.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace clusters {

/// Walks through the rows of a CSV file that are not blank. `path` and `text` must outlive it.
///
/// A space as the separator stands for any run of spaces and tabs.
class table {
public:
  table(std::string_view path, std::string_view text, char separator)
      : path_{path}, text_{text}, separator_{separator} {}

  /// The current row's fields, without the quotes and spaces around them.
  std::vector<std::string_view> fields;

  bool next_row() {
    while (at_ < text_.size()) {
      line_ = next_line_;
      if (text_.substr(at_).starts_with("\xEF\xBB\xBF")) at_ += 3;  // each of several joined files may have one
      fields.clear();
      do fields.push_back(next_field());
      while (pass_separator());
      at_ += peek() == '\r' && peek(1) == '\n' ? 2 : 1;
      ++next_line_;
      if (!std::ranges::all_of(fields, &std::string_view::empty)) return true;
    }
    return false;
  }

  bool parts_at_spaces() const { return separator_ == ' '; }

  std::runtime_error error(const std::string& cause) const {
    return std::runtime_error{std::string{path_} + ':' + std::to_string(line_) + ": " + cause};
  }

private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
  bool at_line_end() const { return peek() == '\n' || peek() == '\r'; }
  bool at_separator() const { return peek() == separator_ || (peek() == '\t' && parts_at_spaces()); }
  bool at_field_end() const { return at_separator() || at_line_end(); }

  void pass_spaces() {
    while (peek() == ' ' || (peek() == '\t' && parts_at_spaces())) ++at_;
  }

  /// Gives whether another field follows.
  bool pass_separator() {
    if (parts_at_spaces()) pass_spaces();
    if (at_line_end()) return false;
    at_ += !parts_at_spaces();
    return true;
  }

  std::string_view next_field() {
    pass_spaces();
    const bool is_quoted = peek() == '"';
    const std::size_t first = at_ += is_quoted;
    if (is_quoted) {
      for (; peek() != '"' || peek(1) == '"'; at_ += peek() == '"' ? 2 : 1) {
        if (at_ == text_.size()) throw error("a quote is never closed");
        next_line_ += peek() == '\n' || (peek() == '\r' && peek(1) != '\n');
      }
    } else {
      while (!at_field_end()) ++at_;
    }
    std::string_view field = text_.substr(first, at_ - first);
    for (at_ += is_quoted; !at_field_end(); ++at_) {
      if (peek() != ' ') throw error("text follows a closing quote");
    }
    field.remove_prefix(std::min(field.find_first_not_of(" \t"), field.size()));
    return field.substr(0, field.find_last_not_of(" \t") + 1);
  }

  std::string_view path_, text_;
  std::size_t at_ = 0, line_ = 1, next_line_ = 1;
  char separator_;
};

}  // namespace clusters
