#include "host/backend.hpp"
#include "host/callback.hpp"
#include "host/graph_impl.hpp"
#include "host/text.hpp"

namespace heddle::detail {

allocation::allocation(const queue& q, const any_range& extents, std::size_t element_size, std::size_t alignment,
                       memory_kind kind)
    : queue_{access::impl(q)}, kind_{kind} {
  if (alignment > allocation_alignment) {
    throw error{errc::invalid_argument, concat("a buffer aligns its elements to at most ", allocation_alignment,
                                               " bytes, but these need ", alignment)};
  }
  const std::size_t bytes = bytes_to_allocate("buffer", extents, element_size);
  if (bytes == 0) return;
  if (const auto graph = queue_->open_graph()) {
    block_ = graph->allocate(bytes, kind);
  } else {
    queue_->require_not_capturing("making a buffer");
    block_ = queue_->device.pool_of(kind).allocate(*queue_, bytes);
  }
}

allocation::allocation(allocation&& other) noexcept { swap(other); }

allocation& allocation::operator=(allocation&& other) noexcept {
  allocation{std::move(other)}.swap(*this);
  return *this;
}

void allocation::swap(allocation& other) noexcept {
  std::swap(queue_, other.queue_);
  std::swap(block_, other.block_);
  std::swap(kind_, other.kind_);
}

allocation::~allocation() {
  if (block_.data == nullptr) return;
  if (const auto graph = queue_->open_graph(); graph && !inside_task()) graph->keep(block_, kind_);  // it may be in use
  if (block_.keeper) return;
  outside_callback(
      [q = std::move(queue_), block = std::move(block_), kind = kind_] { q->device.pool_of(kind).release(*q, block); });
}

void allocation::require_usable_on(const queue& q) const {
  if (block_.data == nullptr) return;
  const device_impl& owner = queue_->device;
  const device_impl& user = access::impl(q)->device;
  const bool on_host = kind_ != memory_kind::device;
  if (&owner == &user || (on_host && (user.traits.name == owner.traits.name || user.traits.reaches_host_memory)))
    return prepare_for(q);
  throw error{errc::wrong_device, concat("a buffer that was made for ", owner.info.id, " is used on ", user.info.id,
                                         "; copy it to a buffer of that device")};
}

void allocation::prepare_for(const queue& q) const {
  milestone* const earlier = block_.earlier_use.get();
  if (earlier == nullptr || access::impl(q) == queue_ || earlier->is_passed) return;
  const bool can_wait_here = access::impl(q)->has_open_graph();
  // The user's own graph runs at a time of the user's choice.
  if (queue_->is_capturing() || (access::impl(q)->is_capturing() && !can_wait_here)) return;
  if (!earlier->event()) earlier->set(queue_->record_and_note(false));
  const auto end = access::make<event>(earlier->event());
  if (end.is_complete()) earlier->is_passed = true;
  else if (can_wait_here) end.wait();
  else q.wait_for(end);
}

device_impl* allocation::device() const { return queue_ ? &queue_->device : nullptr; }

device_impl* allocation::holder() const {
  if (block_.data == nullptr || kind_ != memory_kind::device) return nullptr;
  return queue_->device.traits.has_own_memory ? &queue_->device : nullptr;
}

void throw_bad_subview(int dimension, std::size_t offset, std::size_t extent, std::size_t limit) {
  throw error{errc::out_of_range, concat("subview: ", extent, " elements from offset ", offset, " do not fit in the ",
                                         limit, " of dimension ", dimension)};
}

}  // namespace heddle::detail
