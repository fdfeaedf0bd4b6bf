#include "backend/check/timeline.hpp"

#include <heddle/core/grid.hpp>

#include "host/text.hpp"

namespace heddle::detail::check {

note operation::describe() const {
  if (done_by == actors::queue) return {concat("a ", name, ", queued"), submitted_at};
  return {concat("kernel ", kernel_name(name), ", launched"), submitted_at};
}

std::string operation::actor(tick time, std::uint32_t item) const {
  if (done_by == actors::queue) return concat("a ", name);
  const std::size_t group = groups[turn_at(time)];
  if (done_by == actors::flat_items) return concat("item ", group * max_group_items + item);
  return concat("item ", item, " of group ", group);
}

timeline& timeline::get() {
  static auto* const instance = new timeline;
  return *instance;
}

operation& timeline::begin(operation op, bool alone) {
  for (; alone && !operations_.empty(); operations_.pop_front()) {
    const operation& oldest = operations_.front();
    if (op.host_had_seen[oldest.queue] < oldest.number) break;
    if (latest_[oldest.queue] == oldest.number) latest_.erase(oldest.queue);
  }
  follows_all_ = std::ranges::all_of(latest_, [&](const auto& last) { return op.follows[last.first] >= last.second; });
  latest_[op.queue] = op.number;
  op.began = advance();
  return operations_.emplace_back(std::move(op));
}

tick timeline::advance() {
  if (++now_ >> stamp::tick_bits != 0) {
    throw error{errc::backend_failure, "the checked build follows at most 2^33 barriers and releases in one process"};
  }
  return now_;
}

const operation& timeline::at(tick time) const {
  return *std::prev(std::ranges::upper_bound(operations_, time, {}, &operation::began));
}

}  // namespace heddle::detail::check
