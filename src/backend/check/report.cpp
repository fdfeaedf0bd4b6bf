#include "backend/check/report.hpp"

#include <cstdio>
#include <mutex>

#include "host/text.hpp"

namespace heddle::detail::check {

std::multiset<std::string> finding::identity() const {
  std::multiset<std::string> parts{broken->name};
  for (const note& p : notes) {
    if (!p.where.empty()) parts.insert(place_of(p.where));
  }
  return parts;
}

error report(const finding& found, const note& during) {
  const auto line = [](const note& p) { return p.where.empty() ? p.did : concat(p.did, " at ", place_of(p.where)); };
  std::string text = concat(found.broken->name, " in ", line(during));
  for (const note& p : found.notes) text += "\n  " + line(p);
  if (!found.memory.did.empty()) text += "\n  memory: " + line(found.memory);
  text += concat("\n  ", found.broken->advice);

  static auto& mutex = *new std::mutex;
  static auto& printed = *new std::set<std::multiset<std::string>>;
  const std::lock_guard lock{mutex};
  if (printed.insert(found.identity()).second) std::fprintf(stderr, "heddle check: %s\n", text.c_str());
  return {found.broken->code, text};
}

}  // namespace heddle::detail::check
