// A queue's copies and fills, between any two places.
#include "host/transfer.hpp"

#include "host/graph_impl.hpp"
#include "host/text.hpp"

namespace heddle {
namespace detail {
namespace {

block_size size_of(const region& r) {
  return {r.shape.extents[2] * r.element_size, r.shape.extents[1], r.shape.extents[0]};
}

pitched_memory dense(void* data, const block_size& size) {
  return {static_cast<std::byte*>(data), size.row_bytes, size.row_bytes * size.rows};
}

pitched_memory memory_of(const region& r, const block_size& size) {
  if (r.takes_any_shape) return dense(r.data, size);
  return {static_cast<std::byte*>(r.data), r.row_pitch, r.plane_pitch};
}

/// Joins rows, and then planes, that follow each other without a gap on every side.
template <class... Sides>
void join_rows(block_size& size, Sides&... sides) {
  for (int pass = 0; pass < 2; ++pass) {
    if (size.rows > 1 && (... || (sides.row_pitch != size.row_bytes))) return;
    size = {size.row_bytes * size.rows, size.planes, 1};
    ((sides.row_pitch = sides.plane_pitch), ...);
  }
}

/// Walks both sides' rows in the order of their addresses, unless their spans are apart.
bool overlaps(const transfer& t) {
  const std::size_t rows = t.size.rows * t.size.planes;
  const auto start = [&](const pitched_memory& side, std::size_t row) {
    return reinterpret_cast<std::uintptr_t>(side.row(row / t.size.rows, row % t.size.rows));
  };
  const auto end = [&](const pitched_memory& side, std::size_t row) { return start(side, row) + t.size.row_bytes; };
  if (end(t.to, rows - 1) <= start(t.from, 0) || end(t.from, rows - 1) <= start(t.to, 0)) return false;
  for (std::size_t i = 0, j = 0; i < rows && j < rows;) {
    if (end(t.to, i) <= start(t.from, j)) ++i;
    else if (end(t.from, j) <= start(t.to, i)) ++j;
    else return true;
  }
  return false;
}

bool copies_onto_itself(const transfer& t) {
  return t.to.data == t.from.data && t.to.row(0, t.size.rows - 1) == t.from.row(0, t.size.rows - 1) &&
         t.to.row(t.size.planes - 1, 0) == t.from.row(t.size.planes - 1, 0);
}

/// The GPU other than `except` whose own memory this is, if any.
device_impl* holder_of(const region& r, const device_impl* except = nullptr) {
  if (r.owner != nullptr) return r.owner->holder() != except ? r.owner->holder() : nullptr;
  return r.takes_any_shape ? nullptr : detail::holder_of(r.data, except);
}

/// Queues the vendor's copy between two GPUs, of which one is that of `q`; and says whether there is one.
bool copy_peer_to_peer(queue_impl& q, const transfer& t, device_impl* to_holder, device_impl* from_holder) {
  if (to_holder == nullptr || from_holder == nullptr || (to_holder != &q.device && from_holder != &q.device))
    return false;
  if (!q.copy_between(*to_holder, t.to, *from_holder, t.from, t.size)) return false;
  const std::shared_ptr<event_impl> end = q.record_and_note(false);
  for (device_impl* const holder : {to_holder, from_holder}) holder->queues.wait_for_copy(q, end);
  return true;
}

/// Copies by the queues of the GPUs that hold the two sides, through the host if they are two, and waits.
void relay(const transfer& t, device_impl* to_holder, device_impl* from_holder) {
  const auto copy_on = [&](device_impl& device, const pitched_memory& to, const pitched_memory& from) {
    const std::shared_ptr<queue_impl> q = open_queue(device.make_queue());
    q->copy(to, from, t.size);
    q->finish();
  };
  if (to_holder == nullptr || from_holder == nullptr || to_holder == from_holder) {
    return copy_on(to_holder != nullptr ? *to_holder : *from_holder, t.to, t.from);
  }
  const auto staged = std::make_unique_for_overwrite<std::byte[]>(t.size.bytes());
  copy_on(*from_holder, dense(staged.get(), t.size), t.from);
  copy_on(*to_holder, t.to, dense(staged.get(), t.size));
}

}  // namespace

transfer::transfer(const region& destination, const region& source)
    : size{size_of(destination.takes_any_shape ? source : destination)},
      to{memory_of(destination, size)},
      from{memory_of(source, size)} {
  const bool match = destination.takes_any_shape || source.takes_any_shape
                         ? destination.shape.extents.size() == source.shape.extents.size()
                         : destination.shape.extents == source.shape.extents;
  if (!match) {
    throw error{errc::invalid_argument, concat("copy: the destination has ", destination.shape,
                                               " elements, but the source has ", source.shape)};
  }
  if (size.bytes() != 0) join_rows(size, to, from);
}

}  // namespace detail

void queue::copy_region(const detail::region& destination, const detail::region& source) const {
  using namespace detail;
  const transfer t{destination, source};
  if (t.size.bytes() == 0 || copies_onto_itself(t)) return;
  if (overlaps(t)) throw error{errc::invalid_argument, "copy: the destination overlaps the source"};

  for (const region* side : {&destination, &source}) {
    if (side->owner != nullptr) side->owner->prepare_for(*this);
  }
  const device_impl* const own = &impl_->device;
  if (holder_of(destination, own) == nullptr && holder_of(source, own) == nullptr) {
    const auto copy = [t](queue_impl& q) { q.copy(t.to, t.from, t.size); };
    if (const auto graph = impl_->open_step_list()) return graph->add(copy);
    return copy(*impl_);
  }
  // Not from a task: a GPU's queue may wait for that task, in a callback that holds up the vendor's whole runtime.
  require_outside_task("a copy of another device's memory");
  impl_->require_not_capturing("a copy of another device's memory");
  if (copy_peer_to_peer(*impl_, t, holder_of(destination), holder_of(source))) return;
  impl_->finish_and_note();
  relay(t, holder_of(destination), holder_of(source));
}

void queue::fill_region(const detail::region& destination, const void* value) const {
  using namespace detail;
  block_size size = size_of(destination);
  if (size.bytes() == 0) return;
  if (destination.owner != nullptr) {
    destination.owner->require_usable_on(*this);
  } else if (const device_impl* const holder = holder_of(destination, &impl_->device)) {
    throw error{errc::wrong_device,
                concat("fill: this view is of the memory of ", holder->info.id, "; use a queue of that device")};
  }
  pitched_memory to = memory_of(destination, size);
  join_rows(size, to);
  if (const auto graph = impl_->open_step_list()) {
    const auto* const first = static_cast<const std::byte*>(value);
    return graph->add([to, size, bytes = std::vector(first, first + destination.element_size)](queue_impl& q) {
      q.fill(to, size, bytes.data(), bytes.size());
    });
  }
  impl_->fill(to, size, value, destination.element_size);
}

void queue::upload_region(const detail::region& destination, const detail::region& source) const {
  detail::require_outside_task("upload(), or copy() from a temporary,");
  impl_->require_not_capturing("upload(), or copy() from a temporary,");
  copy_region(destination, source);
  impl_->finish_and_note();
}

void queue::download_region(void* destination, const detail::region& source) const {
  detail::require_outside_task("download()");
  impl_->require_not_capturing("download()");
  using namespace detail;
  const transfer t{dense_like(source, destination), source};
  if (t.size.bytes() != 0 && t.size.bytes() == t.size.row_bytes && holder_of(source) == &impl_->device) {
    if (source.owner != nullptr) source.owner->prepare_for(*this);
    if (impl_->read_and_finish(destination, t.from.data, t.size.row_bytes)) return impl_->conclude_wait();
  }
  copy_region(dense_like(source, destination), source);
  wait();
}

}  // namespace heddle
