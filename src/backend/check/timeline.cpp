#include "backend/check/timeline.hpp"

#include <heddle/core/grid.hpp>

#include "backend/check/vocabulary.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

/// As CUDA counts: "(x,y,z)", or a plain number in one dimension.
std::string index_in(const std::optional<any_range>& shape, std::size_t linear) {
  if (!speaks_cuda() || !shape || shape->extents.size() == shape->extents[2]) return std::to_string(linear);
  const id<3> index = delinearize(linear, shape->extents);
  return concat('(', index[2], ',', index[1], ',', index[0], ')');
}

}  // namespace

subject operation::describe() const {
  if (done_by == actors::host) return {{name}, "", faults};
  if (done_by == actors::queue) return {{concat("a ", name, ", queued"), submitted_at}, "", faults};
  return {{concat("kernel ", kernel_name(name), ", launched"), submitted_at}, kernel_name(name), faults};
}

std::string operation::actor(tick time, std::uint32_t item) const {
  if (!is_kernel()) return concat(done_by == actors::queue ? "a " : "", name);
  const std::size_t group = groups[turn_at(time)];
  if (done_by == actors::flat_items) return worded(concat("item ", group * max_group_items + item));
  return worded(concat("item ", index_in(group_size, item), " of group ", index_in(grid, group)));
}

trace operation::locate(std::uintptr_t instruction, std::uint32_t path) const {
  trace calls = instruction != 0 ? kernel_paths().trace_of(instruction, path) : trace{};
  if (instruction != 0) calls.push_back(launch_follows);
  calls.insert(calls.end(), submitted_at.begin(), submitted_at.end());
  return calls;
}

timeline& timeline::get() {
  static auto* const instance = new timeline;
  return *instance;
}

operation& timeline::begin(operation op, bool alone) {
  for (; alone && !operations_.empty(); operations_.pop_front()) {
    const position oldest = operations_.front().at;
    if (!oldest.is_in(op.host_had_seen)) break;
    if (latest_[oldest.queue] <= oldest.number) latest_.erase(oldest.queue);
  }
  follows_all_ = std::ranges::all_of(latest_, [&](const auto& last) { return op.follows[last.first] >= last.second; });
  latest_[op.at.queue] = std::max(latest_[op.at.queue], op.at.number);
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
