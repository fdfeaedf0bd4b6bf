#include "backend/check/history.hpp"

#include <vector>

namespace heddle::detail::check {

struct history::node {
  node(const keys& who, const times& until, std::shared_ptr<node> first, std::shared_ptr<node> second)
      : who{who}, until{until}, latest{std::ranges::max(until)}, parts{std::move(first), std::move(second)} {
    for (const auto& part : parts) latest = std::max(latest, part ? part->latest : 0);
  }
  node(const node&) = delete;
  node& operator=(const node&) = delete;

  /// Without recursion, as a chain may have millions of links.
  ~node() {
    std::vector<std::shared_ptr<node>> doomed;
    const auto take_parts_of = [&](node& n) {
      for (auto& part : n.parts) {
        if (part.use_count() == 1) doomed.push_back(std::move(part));
        else part.reset();
      }
    };
    for (take_parts_of(*this); !doomed.empty();) {
      const std::shared_ptr<node> last = std::move(doomed.back());
      doomed.pop_back();
      take_parts_of(*last);
    }
  }

  bool has_part(const std::shared_ptr<node>& other) const { return parts[0] == other || parts[1] == other; }

  /// Leaves its parts aside.
  bool covers(const keys& asked, tick time) const {
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (time < (who[i] == asked[i] ? until[i] : 0) || time < computed[asked[i]]) return true;
    }
    return false;
  }

  /// Replaces its parts with their clock, and so for all below it.
  void compute() {
    for (std::vector<node*> open{this}; !open.empty();) {
      node& n = *open.back();
      const std::size_t waiting = open.size();
      for (const auto& part : n.parts) {
        if (part && part->computed.empty()) open.push_back(part.get());
      }
      if (open.size() != waiting) continue;
      open.pop_back();
      for (auto& part : n.parts) {
        if (part) n.computed |= std::exchange(part, nullptr)->computed;
      }
      for (std::size_t i = 0; i < n.who.size(); ++i) {
        if (n.until[i] != 0) n.computed |= {n.who[i], std::exchange(n.until[i], 0)};
      }
    }
  }

  keys who;
  times until;
  tick latest;  ///< of all its times and its parts'
  std::shared_ptr<node> parts[2];
  clock computed;
  std::uint64_t last_search = 0;
};

history::history(const keys& who, const times& until, const history& before)
    : root_{std::make_shared<node>(who, until, before.root_, nullptr)} {}

void history::join(const history& other) {
  if (!root_ || other.root_->has_part(root_)) root_ = other.root_;
  else if (!root_->has_part(other.root_)) root_ = std::make_shared<node>(keys{}, times{}, other.root_, root_);
}

bool history::covers(const keys& who, tick time) const {
  constexpr std::size_t longest_search = 512;
  static std::uint64_t searches = 0;
  const std::uint64_t search = ++searches;

  std::array<const node*, longest_search + 2> found;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  const auto add = [&](node* n) {
    if (n != nullptr && time < n->latest && std::exchange(n->last_search, search) != search) found[count++] = n;
  };
  add(root_.get());
  for (std::size_t next = 0; next < count; ++next) {
    if (count > longest_search) {
      root_->compute();
      return root_->covers(who, time);
    }
    if (found[next]->covers(who, time)) return true;
    for (const auto& part : found[next]->parts) add(part.get());
  }
  return false;
}

}  // namespace heddle::detail::check
