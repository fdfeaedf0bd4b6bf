#include "analysis/neighbours.hpp"

#include <list>
#include <map>

#include "analysis/addresses.hpp"

namespace heddle::pass {
namespace {

/// Bounds the time for a long block.
constexpr std::size_t most_open_runs = 16;

/// Accesses at constant distances from the first, which later ones may still join.
struct run {
  Instruction* first;
  linear_address origin;
  unsigned window;
  /// By their distance in bytes.
  std::map<std::int64_t, Instruction*> members;
  /// The stores that a later load would move past, as ranges of bytes.
  SmallVector<std::pair<std::int64_t, std::int64_t>> written;

  bool has_member_in(std::int64_t begin, std::int64_t end) const {
    return members.upper_bound(begin - accessed_bytes(*first)) != members.lower_bound(end);
  }
  bool is_written_in(std::int64_t begin, std::int64_t end) const {
    return any_of(written, [&](const auto& range) { return range.first < end && begin < range.second; });
  }
};

class neighbour_finder {
public:
  explicit neighbour_finder(function_ref<unsigned(const Instruction&)> window) : window_{window} {}

  std::vector<neighbours> find(Function& f) {
    for (Instruction& i : instructions(f)) {
      if (isa<LoadInst, StoreInst>(i) && !i.isAtomic() && !i.isVolatile()) {
        add(i);
      } else if (i.isTerminator() || ((i.mayHaveSideEffects() || i.mayReadFromMemory()) && !isa<AssumeInst>(i))) {
        close_if([](const run&) { return true; });
      }
    }
    return std::move(found_);
  }

private:
  void add(Instruction& access) {
    const std::int64_t size = accessed_bytes(access);
    const linear_address address{access};
    const bool is_store = isa<StoreInst>(access);
    close_if([&](const run& r) {
      if (!is_store && isa<LoadInst>(r.first)) return false;
      const std::optional<std::int64_t> at = address.distance_from(r.origin);
      return !at || (isa<StoreInst>(r.first) && r.has_member_in(*at, *at + size));
    });

    const auto [begin, end] = join(access, address);
    if (!is_store) return;
    for (run& r : open_) {
      const std::optional<std::int64_t> at = address.distance_from(r.origin);
      if (at && isa<LoadInst>(r.first)) r.written.emplace_back(*at + begin, *at + end);
    }
  }

  /// Gives the bytes, counted from `access`, that its run covers. All of a run's stores may move down to this one.
  std::pair<std::int64_t, std::int64_t> join(Instruction& access, const linear_address& address) {
    const std::int64_t size = accessed_bytes(access);
    const unsigned window = window_(access);
    if (window == 0) return {0, size};
    for (run& r : open_) {
      if (r.first->getOpcode() != access.getOpcode() || accessed_bytes(*r.first) != size || r.window != window)
        continue;
      const std::optional<std::int64_t> at = address.distance_from(r.origin);
      if (!at || *at % size != 0 || r.is_written_in(*at, *at + size) || !r.members.emplace(*at, &access).second)
        continue;
      return {r.members.begin()->first - *at, r.members.rbegin()->first + size - *at};
    }
    if (open_.size() == most_open_runs) close_if([&, oldest = &open_.front()](const run& r) { return &r == oldest; });
    open_.push_back({&access, address, window, {{0, &access}}, {}});
    return {0, size};
  }

  void close_if(function_ref<bool(const run&)> test) {
    open_.remove_if([&](const run& r) {
      if (!test(r)) return false;
      cut_into_windows(r);
      return true;
    });
  }

  void cut_into_windows(const run& r) {
    const std::int64_t size = accessed_bytes(*r.first);
    std::optional<std::int64_t> start;
    for (const auto& [at, access] : r.members) {
      if (!start || at - *start >= r.window * size) {
        start = at;
        found_.push_back({SmallVector<Instruction*, 8>(r.window), access});
      }
      neighbours& set = found_.back();
      set.fields[(at - *start) / size] = access;
      if (access->comesBefore(set.anchor) == isa<LoadInst>(access)) set.anchor = access;
    }
  }

  function_ref<unsigned(const Instruction&)> window_;
  std::list<run> open_;
  std::vector<neighbours> found_;
};

}  // namespace

unsigned neighbours::span() const {
  return fields.rend() - find_if(reverse(fields), [](const Instruction* field) { return field != nullptr; });
}

std::vector<neighbours> find_neighbours(Function& f, function_ref<unsigned(const Instruction&)> window) {
  return neighbour_finder{window}.find(f);
}

}  // namespace heddle::pass
