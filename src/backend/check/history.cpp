#include "backend/check/history.hpp"

#include <utility>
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
      for (auto* link : {&n.far_earlier, &n.earlier, &n.parts[0], &n.parts[1]}) {
        if (link->use_count() == 1) doomed.push_back(std::move(*link));
        else link->reset();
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

  /// The link to a node that `is_wanted`, among the nearest few below those that `may_enter`; null if there is none.
  template <class Wanted, class Enter>
  const std::shared_ptr<node>* find_nearby(const Wanted& is_wanted, const Enter& may_enter) const {
    constexpr std::size_t few = 24;
    std::array<const node*, few> open;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    open[0] = this;
    for (std::size_t next = 0, count = 1; next < count; ++next) {
      for (const auto& part : open[next]->parts) {
        if (part && is_wanted(*part)) return &part;
        if (part && count < few && may_enter(*part)) open[count++] = part.get();
      }
    }
    return nullptr;
  }

  /// The far links are those of a skew-binary list (Myers, 1983).
  void chain_to(const std::shared_ptr<node>& previous) {
    const node* const far = previous->far_earlier.get();
    const bool spans_are_equal =
        far != nullptr && far->far_earlier && previous->place - far->place == far->place - far->far_earlier->place;
    earlier = previous;
    far_earlier = spans_are_equal ? far->far_earlier : previous;
    place = previous->place + 1;
  }

  /// The first of its chain that holds anything after `time`.
  const node& first_after(tick time) const {
    const node* n = this;
    while (n->earlier && time < n->earlier->latest) {
      n = (time < n->far_earlier->latest ? n->far_earlier : n->earlier).get();
    }
    return *n;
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
      n.earlier = n.far_earlier = nullptr;
      n.long_searches = 0;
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
  std::uint32_t long_searches = 0;  ///< that have passed through it

  // If it was released to an atomic.
  std::uint32_t place = 0;  ///< in its chain
  std::uintptr_t address = 0;
  std::shared_ptr<node> earlier, far_earlier;
};

history::history(const keys& who, const times& until, const history& before)
    : root_{std::make_shared<node>(who, until, before.root_, nullptr)} {}

void history::join(const history& other) {
  if (!root_ || other.root_->has_part(root_)) root_ = other.root_;
  else if (!root_->has_part(other.root_)) root_ = std::make_shared<node>(keys{}, times{}, other.root_, root_);
}

void history::chain_at(std::uintptr_t address) {
  if (root_->address == address) return;
  const auto* const previous = root_->find_nearby([&](const node& n) { return n.address == address; },
                                                  [](const node& n) { return n.address == 0; });
  if (root_->address != 0) root_ = std::make_shared<node>(keys{}, times{}, root_, nullptr);  // a node has one chain
  root_->address = address;
  if (previous != nullptr) root_->chain_to(*previous);
}

bool history::covers(const keys& who, tick time) const {
  const auto is_recent = [&](const node& n) { return time < n.latest; };
  const auto holds_it = [&](const node& n) { return n.covers(who, time); };
  const auto is_near = [&](const node& n, const auto& test) { return test(n) || n.find_nearby(test, is_recent); };
  const auto chain_holds_it = [&](const node& n) { return n.earlier && is_near(n.first_after(time), holds_it); };
  if (!root_ || !is_recent(*root_)) return false;
  return is_near(*root_, holds_it) || is_near(*root_, chain_holds_it) || search_all(who, time);
}

bool history::search_all(const keys& who, tick time) const {
  constexpr std::size_t long_search = 512;
  constexpr std::uint32_t too_many = 32;
  static std::uint64_t searches = 0;
  const std::uint64_t search = ++searches;

  std::vector<node*> found{root_.get()};
  std::size_t next = 0;
  for (; next < found.size() && !found[next]->covers(who, time); ++next) {
    for (const auto& part : found[next]->parts) {
      if (part && time < part->latest && std::exchange(part->last_search, search) != search) found.push_back(&*part);
    }
  }
  const auto is_worn = [](node* n) { return ++n->long_searches > too_many; };
  if (found.size() > long_search && std::ranges::any_of(found, is_worn)) root_->compute();
  return next < found.size();
}

}  // namespace heddle::detail::check
