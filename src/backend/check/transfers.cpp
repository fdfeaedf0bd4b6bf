// Work that the checker does in a kernel's place: a group's asynchronous copies, and the device-wide sort.
#include <cstring>
#include <numeric>

#include "backend/check/kernel_run.hpp"
#include "host/device_impl.hpp"

namespace heddle::detail::check {
namespace {

/// A stable merge sort of `count` positions, which takes twice as many. Unlike std::stable_sort it stays in bounds
/// whatever `before` answers.
template <class Before>
const std::size_t* sorted_positions(std::size_t* from, std::size_t count, const Before& before) {
  std::size_t* to = from + count;
  std::iota(from, to, 0);
  for (std::size_t run = 1; run < count; run *= 2, std::swap(from, to)) {
    for (std::size_t first = 0; first < count; first += 2 * run) {
      std::size_t* const middle = from + std::min(first + run, count);
      std::size_t* const end = from + std::min(first + 2 * run, count);
      if (middle == end || !before(*middle, middle[-1])) std::copy(from + first, end, to + first);
      else std::merge(from + first, middle, middle, end, to + first, before);
    }
  }
  return from;
}

/// Moves elements to their places, and with them which of their bytes hold values. `check_write` forgets that.
template <class F>
void permute(const sort_request::column& elements, const std::size_t* order, std::size_t count, const F& check_write) {
  const std::size_t size = elements.element_bytes;
  const address_range all{address_of(elements.data), count * size};
  const bool has_gaps = arena::contains(all.begin) && arena::count_written(all) != all.bytes;
  std::vector<bool> was_written(has_gaps ? all.bytes : 0);
  for (std::size_t i = 0; i < was_written.size(); ++i) was_written[i] = arena::is_written(all.begin + i);

  check_write();
  const std::vector<std::byte> values(pointer_to(all.begin), pointer_to(all.end()));
  for (std::size_t i = 0; i < count; ++i) std::memcpy(pointer_to(all.begin + i * size), &values[order[i] * size], size);
  for (std::size_t i = 0; i < was_written.size(); ++i) {
    arena::set_written({all.begin + i, 1}, was_written[order[i / size] * size + i % size]);
  }
}

}  // namespace

/// The first item to get here copies everything. Its accesses count as those of any item, until the wait.
pending_copy kernel_run::start_copy(const group_copy& copy, std::uintptr_t caller) {
  require_between_loops(true, "async_work_group_copy", caller);
  const std::uint32_t path = paths_.number({caller, item_->path, 0});
  const std::uint32_t index = item_->copies++;
  if (index < copies_.size()) {
    const started_copy& first = copies_[index];
    if (first.arguments != copy) {
      stop_if(monitor_.report({&rules::not_uniform,
                               {describe(items_[first.item], "starts async_work_group_copy", first.path),
                                describe(*item_, "gives it other arguments", path)}}));
    }
    return {this, index + 1};
  }

  pause();
  copies_.push_back({copy, timeline::get().advance(), item_->id, path});
  const std::uintptr_t to = address_of(copy.destination);
  const bool inward = arena::contains(to) && arena::owner(to) != nullptr && arena::owner(to)->is_local;
  const std::size_t step = copy.stride == 1 ? copy.count : 1, bytes = step * copy.element_bytes;
  for (std::size_t i = 0; i < copy.count; i += step) {
    const std::size_t dense = i * copy.element_bytes;
    const std::uintptr_t source = address_of(copy.source) + (inward ? dense * copy.stride : dense);
    const std::uintptr_t destination = to + (inward ? dense : dense * copy.stride);
    const bool lacks_values = check(access_by_item(source, bytes, group_copy_read, caller));
    check(access_by_item(destination, bytes, group_copy_write, caller));
    std::memmove(pointer_to(destination), pointer_to(source), bytes);
    if (lacks_values) arena::copy_written(destination, source, bytes);
  }
  return {this, index + 1};
}

void kernel_run::wait_for_copies(std::uint32_t ticket, std::uintptr_t caller) {
  static constexpr cpu::collective_call wait{"the wait for a copy", nullptr, nullptr};
  note_uniform("the copies that it started", item_->copies);
  note_uniform("the copy that it waits for", ticket);
  arrive(wait, nullptr, true, 0, caller);
  resume_after_arrival();
  if (ticket != 0) monitor_.copies_waited_for = std::max(monitor_.copies_waited_for, copies_[ticket - 1].time + 1);
}

/// Checks the ranges once, and each call of the user's comparison. Those are made by two items in turn, so that one
/// which writes is seen to race.
void kernel_run::sort(const sort_request& request, std::uintptr_t caller) {
  const auto access_to = [&](const sort_request::column& c, access_kind kind) {
    return access_by_item(address_of(c.data), request.count * c.element_bytes, kind, caller);
  };
  const std::size_t key_bytes = request.keys.element_bytes;
  const auto* keys = static_cast<const std::byte*>(request.keys.data);
  if (request.values.element_bytes != 0) check(access_to(request.values, plain_read));
  // If all their bytes hold values, reads of the keys have nothing to tell, and a copy outside the arena is quicker.
  if (!check(access_to(request.keys, plain_read))) {
    sort_storage_.resize(request.count * key_bytes + allocation_alignment);
    sort_keys_ = {ceil_div(address_of(sort_storage_.data()), allocation_alignment) * allocation_alignment,
                  request.count * key_bytes};
    keys = static_cast<std::byte*>(std::memcpy(pointer_to(sort_keys_.begin), keys, sort_keys_.bytes));
  }

  monitor_.order.group_barrier();
  sort_order_.resize(2 * request.count);
  const std::size_t* const order = sorted_positions(sort_order_.data(), request.count, [&](auto i, auto j) {
    pause();
    item_->id ^= 1;
    const running_as kernel_code{this};
    return request.before(request.context, keys + i * key_bytes, keys + j * key_bytes);
  });
  pause();
  item_->id = 0;
  monitor_.order.group_barrier();

  for (const sort_request::column& c : {request.keys, request.values}) {
    if (c.element_bytes != 0) permute(c, order, request.count, [&] { check(access_to(c, plain_write)); });
  }
}

}  // namespace heddle::detail::check
