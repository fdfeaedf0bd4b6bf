// The rules for a running kernel's barriers and collectives, and for the group form's loops.
#include <heddle/backend/cpu/fibers/item_context.hpp>

#include "backend/check/kernel_run.hpp"
#include "backend/check/vocabulary.hpp"
#include "backend/cpu/fibers/scheduler.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {

void kernel_run::arrive(const cpu::collective_call& call, void* record, bool of_group, std::uint64_t lanes,
                        std::uintptr_t caller) {
  require_between_loops(of_group, call.name, caller);
  pause();
  item_state& self = *item_;
  self.is_waiting = true;
  self.call = call;
  self.call_to_schedule = {call.name, finish_call, &self};
  self.waits_at = {record, of_group, lanes};
  self.waiting_path = paths_.number({caller, self.path, 0});
  if (!of_group) return cpu::arrive_at_lanes(*this, self.slot, self.call_to_schedule, nullptr, slots_of_lanes(self));

  if (first_at_group_ == nullptr) first_at_group_ = &self;
  if (call.finish != nullptr || !self.uniforms.empty() || self.waiting_path != first_at_group_->waiting_path) {
    group_needs_a_look_ = true;
  }
  cpu::arrive_at_group(*this, self.slot, self.call_to_schedule, nullptr);
}

kernel_run& kernel_run::resume_after_arrival() {
  kernel_run& run = *current;
  item_state& self = run.items_[run.item_in_slot_[run.fibers->running_item()]];
  self.is_waiting = false;
  self.uniforms.clear();
  run.resume(self);
  return run;
}

/// Its lanes, as the scheduler knows them.
[[gnu::noinline]] std::uint64_t kernel_run::slots_of_lanes(const item_state& item) {
  if (!lane_mask<64>{item.waits_at.lanes}.test(item.id % width)) {
    const std::string did = concat("calls ", item.call.name, " on a subset that lacks its lane");
    monitor_.report({&rules::divergence, {describe(item, did, item.waiting_path)}});
    stop();
  }
  if (!shuffler_) return item.waits_at.lanes;
  std::uint64_t slots = 0;
  for (const item_state* member : members_with(item)) slots |= std::uint64_t{1} << member->slot % width;
  return slots;
}

const std::vector<kernel_run::item_state*>& kernel_run::members_with(const item_state& item) {
  const lane_mask<64> lanes{item.waits_at.lanes};
  members_.resize(item.waits_at.of_group ? items_.size() : lanes.count());
  auto next = members_.begin();
  if (item.waits_at.of_group) {
    for (item_state& member : items_) *next++ = &member;
  } else {
    for (const std::uint32_t lane : lanes) *next++ = &items_[item.id - item.id % width + lane];
  }
  return members_;
}

/// CUDA lets a call go ahead without the threads that have returned. The scheduler also gives up on lanes that wait
/// elsewhere, which CUDA does not allow.
void kernel_run::leave_out_absent_members(const item_state& present) {
  std::erase_if(members_, [&](const item_state* member) {
    if (!member->is_waiting) return true;
    if (member->waits_at.lanes == present.waits_at.lanes) return false;
    monitor_.report({&rules::divergence, {describe_waiting(present), describe_waiting(*member)}});
    return true;
  });
}

/// Runs in the last member to arrive or, under CUDA's rules, in the last to return.
void kernel_run::finish_call(const void* member, void* const*, std::uint32_t) {
  const auto& present = *static_cast<const item_state*>(member);
  kernel_run& run = *current;
  if (present.waits_at.of_group) {
    run.first_at_group_ = nullptr;
    if (!std::exchange(run.group_needs_a_look_, false)) return run.synchronise(present);
  }
  const auto& members = run.members_with(present);
  if (run.has_cuda_rules_) run.leave_out_absent_members(present);
  for (const item_state* other : members) run.check_agreement(*members.front(), *other);

  run.synchronise(present);
  if (const cpu::collective_call& call = present.call; call.finish != nullptr) {
    run.records_.resize(members.size());
    std::ranges::transform(members, run.records_.begin(), [](const item_state* m) { return m->waits_at.record; });
    const std::uint32_t path = std::exchange(run.item_->path, present.waiting_path);
    run.computes_for_all_ = true;
    run.reads_operands_ = !present.waits_at.of_group && !call.orders_memory;
    run.update_what_is_usual();
    {
      const running_as kernel_code{&run};
      call.finish(call.context, run.records_.data(), static_cast<std::uint32_t>(members.size()));
    }
    run.pause();
    run.computes_for_all_ = run.reads_operands_ = false;
    run.item_->path = path;
    run.synchronise(present);
  }
}

void kernel_run::synchronise(const item_state& member) {
  if (member.waits_at.of_group) monitor_.order.group_barrier();
  else if (member.call.orders_memory) monitor_.order.lane_barrier(member.id / width, member.waits_at.lanes);
}

inline void kernel_run::check_agreement(const item_state& one, const item_state& other) {
  const bool is_warp_function = has_cuda_rules_ && !one.waits_at.of_group;
  const bool is_same_function = one.call.finish == other.call.finish;
  if (!is_same_function || (one.waiting_path != other.waiting_path && !is_warp_function)) [[unlikely]] {
    const verdict given = monitor_.report({&rules::divergence, {describe_waiting(one), describe_waiting(other)}});
    if (given == verdict::reported || !is_same_function) stop();
  }
  const auto differing = std::ranges::mismatch(one.uniforms, other.uniforms).in1;
  if (differing == one.uniforms.end() || has_cuda_rules_) return;
  stop_if(monitor_.report(
      {&rules::not_uniform,
       {describe_waiting(one), describe(other, concat("differs in ", differing->first), other.waiting_path)}}));
}

/// The scheduler has found that no item can go on. A stuck sub-group is the cause, and a stuck group the effect.
void kernel_run::report_stuck_items() {
  auto stuck = std::ranges::find_if(items_, [](auto& i) { return i.is_waiting && !i.waits_at.of_group; });
  if (stuck == items_.end()) stuck = std::ranges::find_if(items_, &item_state::is_waiting);
  std::vector<note> notes{describe_waiting(*stuck)};
  for (const item_state* member : members_with(*stuck)) {
    if (member->is_waiting ? member->waits_at.lanes == stuck->waits_at.lanes : has_cuda_rules_) continue;
    notes.push_back(member->is_waiting ? describe_waiting(*member)
                                       : note{monitor_.actor(member->id) + " returned without reaching it"});
    break;
  }
  monitor_.report({&rules::divergence, notes});
}

note kernel_run::describe(const item_state& item, const std::string& did, std::uint32_t path) const {
  return {concat(monitor_.actor(item.id), " ", worded(did)), op_.locate(paths_[path].address, paths_[path].caller)};
}

note kernel_run::describe_waiting(const item_state& item) const {
  return describe(item, concat("waits in ", item.call.name), item.waiting_path);
}

std::uint64_t kernel_run::active_lanes(call_site site) {
  pause();
  item_state& self = *item_;
  const lane_mask<64> slots{cpu::active_lanes(*this, self.slot, site)};
  resume(self);
  std::uint64_t lanes = 0;
  for (const std::uint32_t slot : slots) {
    lanes |= std::uint64_t{1} << item_in_slot_[self.slot - self.slot % width + slot] % width;
  }
  return lanes;
}

/// The count of polls goes on through the others' turns, so a spin that none of them ends is still found.
void kernel_run::yield() {
  pause();
  item_state& self = *item_;
  cpu::yield_item(*this, self.slot);
  const std::uint32_t polls = polls_;
  resume(self);
  polls_ = polls;
}

[[gnu::noinline]] void kernel_run::report_misplaced(bool of_group, const char* operation, std::uintptr_t caller) {
  const std::string did =
      concat("calls ", operation, " on the ", of_group ? "group" : "sub-group", " from inside ",
             item_->inside == nesting::item ? "an item loop or single()" : "parallel_for_sub_group");
  monitor_.report({&rules::misplaced, {describe(*item_, did, paths_.number({caller, item_->path, 0}))}});
  stop();
}

void kernel_run::run_nested(nesting body, void (*f)(const void*), const void* argument, std::uintptr_t caller) {
  item_state& self = *item_;
  const nesting inside = std::exchange(self.inside, body);
  const std::uintptr_t loop_frames = std::exchange(self.loop_frames, address_of(__builtin_frame_address(0)));
  update_what_is_usual();
  enter_function(caller);
  {
    const running_as kernel_code{this};
    f(argument);
  }
  leave_function();
  self.inside = inside;
  self.loop_frames = loop_frames;
  self.privates.clear();
  update_what_is_usual();
}

/// The caller's frames count as local memory meanwhile, with a shadow of their own.
void kernel_run::run_as_items(std::uint32_t count, void (*f)(const void*, std::uint32_t), const void* argument,
                              std::uintptr_t caller) {
  constexpr std::size_t unused_offset = SIZE_MAX;
  item_state& self = *item_;
  const item_state before = self;
  self.frames = self.loop_frames = address_of(__builtin_frame_address(0));
  group_variables_ = arena::owner(address_of(local_argument(unused_offset, before.frames - self.frames, nullptr)));
  group_variables_->contents = self.frames;
  enter_function(caller);
  pause();
  monitor_.order.group_barrier();
  for (self.id = 0; self.id < count; ++self.id) {
    resume(self);
    {
      const running_as kernel_code{this};
      f(argument, self.id);
    }
    pause();
  }
  monitor_.order.group_barrier();
  group_variables_ = nullptr;
  self.id = before.id;
  self.path = before.path;
  self.frames = before.frames;
  self.loop_frames = before.loop_frames;
}

}  // namespace heddle::detail::check
