#include "backend/cpu/fibers/scheduler.hpp"

#include <algorithm>
#include <heddle/backend/cpu/fibers/item_context.hpp>
#include <utility>

#include "backend/cpu/threads/worker.hpp"

namespace heddle::detail::cpu {
namespace {

using lanes64 = lane_mask<64>;

[[gnu::noinline]] scheduler& start_fibers(item_group_state& group, std::uint32_t item) {
  scheduler& fibers = worker::current().fibers();
  fibers.adopt(group, item);
  return fibers;
}

scheduler& fibers_of(item_group_state& group, std::uint32_t item) {
  return group.fibers != nullptr ? *group.fibers : start_fibers(group, item);
}

}  // namespace

void scheduler::adopt(item_group_state& group, std::uint32_t item) {
  group.fibers = this;
  group_ = &group;
  size_ = group.size;
  width_ = group.width;
  width_bits_ = countr_zero(width_);
  started_ = item + 1;
  fibers_[item].item_context = running_->item_context;
  running_ = &fibers_[item];
}

inline scheduler::fiber& scheduler::pop_ready() {
  running_ = ready_;
  ready_ = running_->next;
  if (ready_ != nullptr && ready_->next != nullptr) ready_->next->suspended.prefetch();  // one turn ahead is too late
  return *running_;
}

inline void scheduler::suspend(fiber& self) {
  if (ready_ != nullptr) self.suspended.switch_to(pop_ready().suspended);
  else if (lanes_polling_ == 0 && started_ < size_) start_next_item(self.suspended);
  else suspend_with_none_ready(self);
}

[[gnu::noinline]] void scheduler::suspend_with_none_ready(fiber& self) {
  answer_polls();
  if (ready_ == nullptr && started_ < size_) return start_next_item(self.suspended);
  if (ready_ == nullptr) unblock_items();
  if (&pop_ready() != &self) self.suspended.switch_to(running_->suspended);
}

inline void scheduler::arrive_at_group(std::uint32_t item, const collective_call& what, void* record) {
  fiber& self = fibers_[item];
  self.waits_at = &what;
  records_[item] = record;
  if (arrived_ == 0) finish_ = what.finish;
  else if (what.finish != finish_) fail_mismatched(item, index_of(*first_arrived_));
  if (++arrived_ == size_) return complete_group_call(what);

  (arrived_ == 1 ? first_arrived_ : last_arrived_->next) = &self;
  last_arrived_ = &self;
  suspend(self);
}

/// The last to arrive runs on without a switch.
[[gnu::noinline]] void scheduler::complete_group_call(const collective_call& what) {
  if (what.finish != nullptr) what.finish(what.context, records_.data(), size_);
  if (std::exchange(arrived_, 0) == 1) return;
  last_arrived_->next = nullptr;
  ready_ = first_arrived_;
}

inline void scheduler::arrive_at_lanes(std::uint32_t item, const collective_call& what, void* record,
                                       std::uint64_t lanes) {
  const std::uint64_t own = std::uint64_t{1} << (item & (width_ - 1));
  if ((lanes & own) == 0) fail_not_member(item, what, lanes);
  fiber& self = fibers_[item];
  self.waits_at = &what;
  self.lanes = lanes;
  records_[item] = record;
  ++lanes_waiting_;
  std::uint64_t& waiting = waiting_[item >> width_bits_];
  waiting |= own;
  if ((waiting & lanes) == lanes) return complete_lanes_call(item);
  suspend(self);
}

[[gnu::noinline]] void scheduler::complete_lanes_call(std::uint32_t item) {
  fiber& self = fibers_[item];
  const collective_call& what = *self.waits_at;
  const std::uint32_t first = item & ~(width_ - 1);
  std::array<void*, 64> records;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::uint32_t count = 0;
  for (const std::uint32_t lane : lanes64{self.lanes}) {
    const fiber& member = fibers_[first + lane];
    if (member.lanes != self.lanes) return suspend(self);  // it waits in another subset, and may yet come
    if (member.waits_at->finish != what.finish) fail_mismatched(item, first + lane);
    records[count++] = records_[first + lane];
  }
  if (what.finish != nullptr) what.finish(what.context, records.data(), count);
  waiting_[item >> width_bits_] &= ~self.lanes;
  lanes_waiting_ -= count;
  make_ready(first, self.lanes & ~(std::uint64_t{1} << (item - first)));
}

/// At the front, so that a sub-group runs on while its stacks are in the cache.
void scheduler::make_ready(std::uint32_t first, std::uint64_t lanes) {
  fiber* const rest = ready_;
  fiber** link = &ready_;
  for (const std::uint32_t lane : lanes64{lanes}) {
    *link = &fibers_[first + lane];
    link = &(*link)->next;
  }
  *link = rest;
}

std::uint64_t scheduler::active_lanes(std::uint32_t item, call_site site) {
  poll own{site, 0};
  records_[item] = &own;
  polling_[item >> width_bits_] |= std::uint64_t{1} << (item & (width_ - 1));
  ++lanes_polling_;
  suspend(fibers_[item]);
  return own.lanes;
}

void scheduler::yield(std::uint32_t item) {
  yielded_[item >> width_bits_] |= std::uint64_t{1} << (item & (width_ - 1));
  ++lanes_yielded_;
  suspend(fibers_[item]);
}

/// Once no lane of their sub-groups can run any further, the lanes at one call site are all that reach it together.
void scheduler::answer_polls() {
  if (lanes_polling_ == 0 || (started_ < size_ && started_ % width_ != 0)) return;
  for (std::uint32_t first = 0; first < started_; first += width_) {
    const lanes64 polling{std::exchange(polling_[first >> width_bits_], 0)};
    const auto poll_of = [&](std::uint32_t lane) -> poll& { return *static_cast<poll*>(records_[first + lane]); };
    for (lanes64 open = polling; open.any();) {
      const call_site site = poll_of(open.lowest()).site;
      lanes64 together;
      for (const std::uint32_t lane : open) {
        if (poll_of(lane).site.mark == site.mark) together |= lanes64{1} << lane;
      }
      for (const std::uint32_t lane : together) poll_of(lane).lanes = together.bits();
      open &= ~together;
    }
    make_ready(first, polling.bits());
  }
  lanes_polling_ = 0;
}

/// An item has returned. If no other can run or start, any that still wait are stuck.
void scheduler::after_item() {
  if (ready_ == nullptr) answer_polls();
  if (ready_ == nullptr && started_ == size_ && (arrived_ | lanes_waiting_ | lanes_yielded_) != 0) unblock_items();
}

inline void scheduler::assign_next_item() {
  running_ = &fibers_[started_];
  next_ = {group_, started_++};
}

inline void scheduler::end_item() {
  if (ready_ == nullptr) return end_item_with_none_ready();
  parked_[parked_count_++].switch_to(pop_ready().suspended);
}

[[gnu::noinline]] void scheduler::end_item_with_none_ready() {
  after_item();
  if (ready_ == nullptr && started_ < size_) return assign_next_item();
  parked_[parked_count_++].switch_to(ready_ != nullptr ? pop_ready().suspended : plain_loop_);
}

inline context& scheduler::fiber_main(void* self) {
  auto& s = *static_cast<scheduler*>(self);
  worker::contain([&] { s.group_->run_items(s.next_); });
  return s.parked_count_ != 0 ? s.parked_[--s.parked_count_] : s.plain_loop_;
}

inline void scheduler::start_next_item(context& from) {
  if (parked_count_ == 0) return start_next_item_on_new_fiber(from);
  assign_next_item();
  if (--parked_count_ != 0) parked_[parked_count_ - 1].prefetch();
  from.switch_to(parked_[parked_count_]);
}

[[gnu::noinline]] void scheduler::start_next_item_on_new_fiber(context& from) {
  if (stacks_in_use_ == stacks_.size()) borrow_stacks(stacks_, worker::current().item_stack_bytes());
  assign_next_item();
  running_->suspended.prepare<fiber_main>(*stacks_[stacks_in_use_++], this);
  from.switch_to(running_->suspended);
}

void scheduler::end_fibers() {
  next_ = {};
  if (parked_count_ != 0) plain_loop_.switch_to(parked_[--parked_count_]);
}

void scheduler::finish_group() {
  after_item();
  if (ready_ != nullptr) plain_loop_.switch_to(pop_ready().suspended);
  else if (started_ < size_) start_next_item(plain_loop_);
}

const stack* scheduler::overflowed_stack(const void* address) const {
  const auto found = std::find_if(stacks_.begin(), stacks_.end(), [&](const stack* s) { return s->guards(address); });
  return found != stacks_.end() ? *found : nullptr;
}

void scheduler::reset() {
  has_cuda_rules_ = false;
  if (group_ == nullptr) return;
  group_ = nullptr;
  ready_ = nullptr;
  arrived_ = 0;
  if (std::exchange(lanes_waiting_, 0) != 0) waiting_ = {};
  if (std::exchange(lanes_polling_, 0) != 0) polling_ = {};
  if (std::exchange(lanes_yielded_, 0) != 0) yielded_ = {};
  parked_count_ = 0;
  stacks_in_use_ = 0;
}

void scheduler::release_stacks() {
  reset();
  frames_.clear();
  return_stacks(stacks_);
}

/// No lane waits for its sub-group, as the whole group has met. A context that is out of date can only add to the copy.
void scheduler::move_to(snapshot& saved, stack& base, const context& computing) {
  const auto top_of = [](const auto& entry) { return entry.first->top(); };
  if (frames_.size() != stacks_.size() + 1) {
    frames_.assign(1, {&base, nullptr});
    for (stack* const s : stacks_) frames_.emplace_back(s, nullptr);
    std::ranges::sort(frames_, {}, top_of);
  }
  for (auto& [s, lowest] : frames_) lowest = s->top();
  const auto include = [&](const context& suspended) {
    std::byte* const frame = suspended.stack_pointer();
    const auto found = std::ranges::lower_bound(frames_, frame, {}, top_of);
    if (found != frames_.end() && frame >= found->first->bottom()) found->second = std::min(found->second, frame);
  };

  include(computing);
  saved.add(has_cuda_rules_, running_, *running_);
  if (group_ != nullptr) {
    saved.add(group_, size_, width_, width_bits_, started_, ready_, first_arrived_, last_arrived_, arrived_, finish_,
              plain_loop_, next_, parked_count_, stacks_in_use_);
    saved.add_array(fibers_.data(), size_);
    saved.add_array(records_.data(), size_);
    saved.add_array(parked_.data(), parked_count_);
    include(plain_loop_);
    for (std::uint32_t i = 0; i < size_; ++i) include(fibers_[i].suspended);
    for (std::uint32_t i = 0; i < parked_count_; ++i) include(parked_[i]);
  }
  for (const auto& [s, lowest] : frames_) {
    if (lowest != s->top()) saved.add_frames(*s, lowest);
  }
  reset();
}

/// Apart, so that the usual path saves no registers.
[[gnu::noinline]] static void arrive_at_group_first(item_group_state& group, std::uint32_t item,
                                                    const collective_call& what, void* record) {
  start_fibers(group, item).arrive_at_group(item, what, record);
}

void arrive_at_group(item_group_state& group, std::uint32_t item, const collective_call& what, void* record) {
  if (group.fibers == nullptr) return arrive_at_group_first(group, item, what, record);
  group.fibers->arrive_at_group(item, what, record);
}

void arrive_at_lanes(item_group_state& group, std::uint32_t item, const collective_call& what, void* record,
                     std::uint64_t lanes) {
  fibers_of(group, item).arrive_at_lanes(item, what, record, lanes);
}

std::uint64_t active_lanes(item_group_state& group, std::uint32_t item, call_site site) {
  return fibers_of(group, item).active_lanes(item, site);
}

void yield_item(item_group_state& group, std::uint32_t item) { fibers_of(group, item).yield(item); }

void end_item(item_group_state& group) { group.fibers->end_item(); }

void finish_group(item_group_state& group) { group.fibers->finish_group(); }

}  // namespace heddle::detail::cpu
