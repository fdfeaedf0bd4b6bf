#include "backend/check/suppressions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

constexpr std::string_view blanks = " \r", conjunction = " & ";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Whether `pattern` matches all of `name`, or all that follows some `separator` in it.
bool matches(const std::string& pattern, const std::string& name, std::string_view separator) {
  for (std::size_t at = 0; at < name.size(); at += separator.size()) {
    if (pattern == &name[at] || fnmatch(pattern.c_str(), &name[at], 0) == 0) return true;
    if (at = name.find(separator, at); at == std::string::npos) break;
  }
  return false;
}

/// A struct or a namespace stands for the functions in it, and a function for its lambdas.
bool matches_name(const std::string& pattern, const std::string& name) {
  return std::ranges::any_of(std::array{"", "::*", "[<(]*"},
                             [&](const char* rest) { return matches(pattern + rest, name, "::"); });
}

bool matches_stack(const std::string& pattern, const std::vector<frame>& stack) {
  return std::ranges::any_of(stack, [&](const frame& f) {
    return matches(pattern, f.file, "/") || matches(pattern, f.place(), "/") || matches_name(pattern, f.function);
  });
}

/// A pattern that matches the frame's file name and line alone.
std::string pattern_for(const frame& f) {
  std::string pattern;
  for (const char c : std::filesystem::path{f.place()}.filename().string()) {
    if (static_cast<unsigned char>(c) < ' ') pattern += '?';
    else pattern.append(std::strchr("*?[\\&#", c) != nullptr ? "\\" : "").push_back(c);
  }
  return pattern;
}

}  // namespace

void suppressions::read(const std::string& path) {
  std::ifstream file{path};
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    const std::string place = concat(path, ':', number);
    if (line.find('\0') != std::string::npos) {
      throw error{errc::invalid_argument, concat("HEDDLE_CHECK: ", place, ": this is not UTF-8 text")};
    }
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    std::ranges::replace(line, '\t', ' ');
    const std::string_view text = trimmed(std::string_view{line}.substr(0, line.find(" #")));
    if (!text.empty() && !text.starts_with('#')) entries_.push_back(parse(text, place));
  }
  if (!file.eof()) {
    throw error{errc::invalid_argument,
                concat("HEDDLE_CHECK: cannot read the suppressions in \"", path, "\": ", std::strerror(errno))};
  }
}

suppressions::entry suppressions::parse(std::string_view line, const std::string& place) {
  const auto refuse = [&](const auto&... why) {
    return error{errc::invalid_argument, concat("HEDDLE_CHECK: ", place, ": \"", line, "\" ", why...)};
  };
  const std::string_view id = line.substr(0, line.find_first_of(blanks));
  const auto* const kind = std::ranges::find_if(rules::all, [&](const rule* r) { return r->id == id; });
  if (kind == rules::all.end() && id != "*") {
    std::string ids;
    for (const rule* r : rules::all) ids += concat(r->id, ", ");
    throw refuse("does not start with a kind of report and a space. The kinds are ", ids, "and * for all");
  }

  entry parsed{kind != rules::all.end() ? *kind : nullptr, {}, concat(place, ": ", line)};
  const std::string rest = concat(line.substr(id.size()), ' ');
  for (std::size_t at = 0, end = 0; end != std::string::npos; at = end + conjunction.size()) {
    end = rest.find(conjunction, at);
    parsed.patterns.emplace_back(trimmed(std::string_view{rest}.substr(at, end - at)));
    if (parsed.patterns.back().empty()) throw refuse("lacks a pattern for a kernel, function or file");
  }
  if (parsed.patterns.size() > 2) throw refuse("has more than two patterns");
  return parsed;
}

bool suppressions::entry::covers(const located_finding& found) const {
  // A race that is meant may happen to store equal values.
  const bool is_implied = kind == &rules::race && found.broken == &rules::same_value;
  if (kind != nullptr && kind != found.broken && !is_implied) return false;
  const auto fits = [&](std::size_t pattern, const std::vector<frame>& stack) {
    return matches_name(patterns[pattern], found.kernel) || matches_stack(patterns[pattern], stack);
  };
  const auto& stacks = found.culprits;
  if (patterns.size() == 1) return std::ranges::any_of(stacks, [&](const auto& stack) { return fits(0, stack); });
  return stacks.size() == 2 &&
         ((fits(0, stacks[0]) && fits(1, stacks[1])) || (fits(0, stacks[1]) && fits(1, stacks[0])));
}

bool suppressions::cover(const located_finding& found) {
  bool is_covered = false;
  for (entry& e : entries_) {
    if (e.covers(found)) is_covered = e.is_used = true;
  }
  return is_covered;
}

std::vector<std::string> suppressions::unused() const {
  std::vector<std::string> lines;
  for (const entry& e : entries_) {
    if (!e.is_used) lines.push_back(e.source);
  }
  return lines;
}

std::string suppressions::line_for(const located_finding& found) {
  std::string line = found.broken->id;
  std::string_view separator = " ";
  for (const auto& stack : found.culprits) {
    line += concat(std::exchange(separator, conjunction), pattern_for(stack.front()));
  }
  return line;
}

}  // namespace heddle::detail::check
