#include "backend/cpu/divergence.hpp"

#include "backend/cpu/threads/worker.hpp"
#include "host/text.hpp"

namespace heddle::detail::cpu {
namespace {

/// "0-3, 8, 10-11": the numbers under `count` that pass `test`. A long list is cut short.
std::string list_of(std::uint32_t count, const std::function<bool(std::uint32_t)>& test) {
  std::string text;
  for (std::uint32_t first = 0; first < count; ++first) {
    if (!test(first)) continue;
    if (text.size() > 120) return text + ", ...";
    std::uint32_t last = first;
    while (last + 1 < count && test(last + 1)) ++last;
    text += concat(text.empty() ? "" : ", ", first, last != first ? concat("-", last) : "");
    first = last;
  }
  return text.empty() ? "(none)" : text;
}

std::string list_of(std::uint64_t lanes) {
  return list_of(64, [&](std::uint32_t lane) { return lane_mask<64>{lanes}.test(lane); });
}

[[noreturn]] void fail_in(std::size_t group, const std::string& message) {
  throw kernel_failure{errc::divergence, concat("in group ", group, ", ", message)};
}

}  // namespace

void divergence::some_returned(std::string_view call, const std::function<bool(std::uint32_t)>& waits) const {
  fail_in(group,
          concat("items ", list_of(size, waits), " wait at ", call, ", but items ", list_of(size, std::not_fn(waits)),
                 " returned without reaching it; every item of a group must"));
}

void divergence::lanes_absent(std::uint32_t sub_group, std::string_view call, std::uint64_t members,
                              std::uint64_t present) const {
  fail_in(group, concat("lanes ", list_of(members & present), " of sub-group ", sub_group, " wait at ", call,
                        ", but lanes ", list_of(members & ~present),
                        " returned or wait elsewhere; in divergent code, use a subset of the lanes that take part"));
}

void divergence::mismatched(std::uint32_t item, std::string_view call, std::uint32_t other,
                            std::string_view other_call) const {
  const auto who = [&](std::uint32_t i) { return concat("item ", i, " (lane ", i % width, ")"); };
  fail_in(group,
          concat(who(item), " reached ", call, " while ", who(other), " waits at ", other_call,
                 call == other_call ? " of another type or elsewhere" : "", "; all must reach the same collective"));
}

void divergence::not_member(std::uint32_t item, std::string_view call, std::uint64_t members) const {
  fail_in(group, concat("lane ", item % width, " of sub-group ", item / width, " called ", call,
                        " on the subset of lanes ", list_of(members), ", which lacks it"));
}

}  // namespace heddle::detail::cpu
