#include "host/pool.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "host/backend.hpp"
#include "host/callback.hpp"
#include "host/text.hpp"

extern "C" [[gnu::weak]] void __asan_init();  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)

namespace heddle {
namespace detail {
namespace {

constexpr std::size_t most_spares = 32;
/// One queue's spares take at most this fraction of the cache.
constexpr std::size_t spare_share = 16;

/// One of eight sizes for each power of two, so that sizes which vary a little find each other's blocks.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::clamp(std::bit_floor(bytes) / 8, allocation_alignment, std::size_t{2} << 20);
  return ceil_div(bytes, step) * step;
}

/// A cache would hide from the checker, a sanitizer or a vendor's memory checker where a buffer ends, and when.
std::size_t default_cache_limit(const device_impl& device, memory_kind kind, std::size_t capacity) {
  const char* const variable = std::getenv("HEDDLE_MEMORY_CACHE");
  const std::string_view setting = variable != nullptr ? variable : "";
  if (!setting.empty() && setting != "0" && setting != "1") {
    throw error{errc::invalid_argument, concat("HEDDLE_MEMORY_CACHE=", setting, " is neither 0 nor 1")};
  }
  const bool wanted = setting.empty() ? __asan_init == nullptr : setting == "1";
  if (!wanted || !device.traits.may_cache_blocks) return 0;
  return device.traits.has_own_memory && kind == memory_kind::device ? capacity / 4 : capacity / 16;
}

}  // namespace

pool::pool(device_impl& device, memory_kind kind)
    : device_{device},
      kind_{kind},
      capacity_{kind == memory_kind::pinned ? physical_host_memory() : device.info.memory},
      now_{.limit = capacity_, .cache_limit = default_cache_limit(device, kind, capacity_)} {}

memory_block pool::allocate(queue_impl& q, std::size_t bytes) {
  run_deferred();
  std::unique_lock lock{mutex_};
  if (bytes > now_.limit) {
    lock.unlock();
    refuse(bytes);
  }
  const std::size_t rounded = now_.cache_limit != 0 && size_class(bytes) <= room() ? size_class(bytes) : bytes;
  if (now_.cache_limit != 0) {
    memory_block block = take_cached(q, {rounded, std::min(rounded + rounded / 4, room())});
    if (block.data != nullptr) {
      now_.cached -= block.bytes;
      now_.in_use += block.bytes;
      now_.peak_in_use = std::max(now_.peak_in_use, now_.in_use);
      ++now_.allocations;
      ++now_.cache_hits;
      return block;
    }
  }
  lock.unlock();
  memory_block block = allocate_fresh(q, rounded);
  if (block.data == nullptr) block = allocate_by_freeing(q, bytes);
  if (block.data == nullptr) refuse(bytes);
  return block;
}

memory_block pool::take_cached(const queue_impl& q, const fit& size) {
  if (const auto own = spares_.find(q.id); own != spares_.end()) {
    auto& blocks = own->second.blocks;
    // The newest is the likeliest to be in the processor's cache still.
    if (const auto found = std::find_if(blocks.rbegin(), blocks.rend(), size); found != blocks.rend()) {
      memory_block block = std::move(*found);
      blocks.erase(std::prev(found.base()));
      own->second.bytes -= block.bytes;
      return block;
    }
  }
  return retired_.take(size, kind_ == memory_kind::device ? q.id : 0);
}

/// The cache counts against the limit, because a system that overcommits would not say no until the memory is touched.
memory_block pool::allocate_fresh(queue_impl& q, std::size_t bytes, bool counts_cache) {
  std::unique_lock lock{mutex_};
  if (bytes + (counts_cache ? now_.cached : 0) > room()) return {};
  now_.in_use += bytes;
  lock.unlock();
  memory_block block{nullptr, bytes};
  try {
    block.data = q.allocate(bytes, kind_);
    if (block.data != nullptr && q.allocates_in_order(kind_)) {
      block.earlier_use = std::make_shared<milestone>(q.fence());
      steer_vendor_cache();
    }
  } catch (...) {
    lock.lock();
    now_.in_use -= bytes;
    throw;
  }
  lock.lock();
  if (block.data == nullptr) {
    now_.in_use -= bytes;
    return {};
  }
  now_.peak_in_use = std::max(now_.peak_in_use, now_.in_use);
  ++now_.allocations;
  return block;
}

/// From the cheapest step to the dearest. Other threads may refill the cache meanwhile, so the last tries ignore it.
memory_block pool::allocate_by_freeing(queue_impl& q, std::size_t bytes) {
  free_idle(0);
  if (memory_block block = allocate_fresh(q, bytes); block.data != nullptr) return block;
  if (const std::lock_guard lock{mutex_}; bytes > room()) return {};
  trim();
  if (memory_block block = allocate_fresh(q, bytes, false); block.data != nullptr) return block;
  for (pool& p : device_.pools()) p.trim();
  return allocate_fresh(q, bytes, false);
}

void pool::refuse(std::size_t bytes) {
  const memory_statistics s = statistics();
  const std::size_t free = std::min(device_.free_memory(kind_) + s.cached, s.limit - std::min(s.limit, s.in_use));
  constexpr const char* kinds[] = {"", " of pinned memory", " of managed memory"};
  throw error{errc::out_of_memory,
              concat("cannot allocate ", bytes, " bytes", kinds[static_cast<int>(kind_)], " on ", device_.info.id, ": ",
                     free, " are free, and heddle holds ", s.in_use,
                     s.limit < capacity_ ? concat(" under a limit of ", s.limit) : concat(" of ", capacity_))};
}

void pool::release(queue_impl& q, memory_block block) noexcept {
  const bool may_be_spare = kind_ == memory_kind::device && device_.traits.may_cache_blocks;
  block.earlier_use = may_be_spare ? q.mark() : nullptr;
  std::unique_lock lock{mutex_};
  now_.in_use -= block.bytes;
  now_.cached += block.bytes;
  if (!may_be_spare) {
    lock.unlock();
    return retire(q, block);
  }
  spares& own = spares_[q.id];
  if (!own.queue) own.queue = q.link;
  const std::size_t share = now_.cache_limit / spare_share;
  const auto place = block.bytes <= share ? own.blocks.end() : own.blocks.begin();  // too large: the first to go
  own.bytes += block.bytes;
  own.blocks.insert(place, std::move(block));
  while (!own.blocks.empty() &&
         (own.blocks.size() > most_spares || own.bytes > share || now_.cached > now_.cache_limit)) {
    const memory_block oldest = std::move(own.blocks.front());
    own.blocks.erase(own.blocks.begin());
    own.bytes -= oldest.bytes;
    lock.unlock();
    retire(q, oldest);
    lock.lock();
  }
}

void pool::release_after(std::shared_ptr<event_impl> last_use, const memory_block& block) {
  {
    const std::lock_guard lock{mutex_};
    now_.in_use -= block.bytes;
    now_.cached += block.bytes;
    retired_.add(block, std::move(last_use), 0);
    over_limit_ = now_.cached > now_.cache_limit;
  }
  collect();
}

void pool::retire(queue_impl& q, const memory_block& block) noexcept {
  const bool is_capturing = q.is_capturing();
  std::shared_ptr<event_impl> last_use;
  try {
    if (!q.release_in_order(block.data, kind_)) last_use = q.fence();
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or shut down, and its memory with it
  }
  std::unique_lock lock{mutex_};
  if (last_use) {
    retired_.add(block, std::move(last_use), is_capturing ? 0 : q.id);
    over_limit_ = now_.cached > now_.cache_limit;
    lock.unlock();
    if (!is_capturing) collect();
  } else {
    now_.cached -= block.bytes;
    if (const auto own = spares_.find(q.id); own != spares_.end()) own->second.has_released_in_order = true;
    lock.unlock();
    steer_vendor_cache();
  }
}

/// Gives the event after which the vendor's pool has all that `q` released to it, if there is any such.
std::shared_ptr<event_impl> pool::retire_spares(queue_impl& q) {
  std::unique_lock lock{mutex_};
  auto own = spares_.find(q.id);
  if (own == spares_.end()) return nullptr;
  const spares taken = std::exchange(own->second, {q.link, {}});
  lock.unlock();
  for (const memory_block& block : taken.blocks) retire(q, block);
  return q.allocates_in_order(kind_) && (taken.has_released_in_order || !taken.blocks.empty()) ? q.fence() : nullptr;
}

void pool::forget(queue_impl& q) noexcept {
  std::unique_lock lock{mutex_};
  const auto own = spares_.extract(q.id);
  lock.unlock();
  if (own.empty()) return;
  for (const memory_block& block : own.mapped().blocks) retire(q, block);
}

void pool::collect() noexcept {
  if (!over_limit_.load(std::memory_order_relaxed)) return;
  std::unique_lock lock{mutex_};
  const std::size_t limit = now_.cache_limit;
  lock.unlock();
  free_idle(limit);
}

void pool::free_idle(std::size_t down_to) noexcept {
  std::unique_lock lock{mutex_};
  const std::vector<memory_block> idle = retired_.take_idle(now_.cached - lesser(now_.cached, down_to));
  for (const memory_block& block : idle) now_.cached -= block.bytes;
  over_limit_ = now_.cached > now_.cache_limit;
  lock.unlock();
  for (const memory_block& block : idle) device_.free(block.data, kind_);
}

/// The vendor's limit is on all that its pool holds, in use or not.
void pool::steer_vendor_cache() {
  if (kind_ != memory_kind::device) return;
  std::unique_lock lock{mutex_};
  const std::size_t most = now_.in_use + lesser(now_.cache_limit, capacity_);
  lock.unlock();
  device_.limit_vendor_cache(most);
}

void pool::trim() {
  run_deferred();
  std::unique_lock lock{mutex_};
  std::vector<std::shared_ptr<queue_link>> queues(spares_.size());
  std::ranges::transform(spares_, queues.begin(), [](const auto& entry) { return entry.second.queue; });
  lock.unlock();

  std::vector<std::shared_ptr<event_impl>> ends;
  for (const auto& link : queues) {
    link->if_open([&](queue_impl& q) {
      if (auto end = q.is_capturing() ? nullptr : retire_spares(q)) ends.push_back(std::move(end));
    });
  }
  lock.lock();
  std::ranges::move(retired_.last_uses(), std::back_inserter(ends));
  lock.unlock();

  if (!inside_task()) {  // which could be waiting for itself
    for (const auto& end : ends) end->wait();
  }
  free_idle(0);
  if (kind_ == memory_kind::device) device_.trim_vendor_cache();
}

memory_statistics pool::statistics() {
  const std::size_t with_vendor = kind_ == memory_kind::device ? device_.vendor_cache() : 0;
  const std::lock_guard lock{mutex_};
  memory_statistics result = now_;
  result.cached += with_vendor;
  return result;
}

void pool::set_limit(std::size_t bytes) {
  const std::lock_guard lock{mutex_};
  now_.limit = std::min(bytes, capacity_);
}

void pool::set_cache_limit(std::size_t bytes) {
  if (!device_.traits.may_cache_blocks) return;
  {
    const std::lock_guard lock{mutex_};
    now_.cache_limit = bytes;
  }
  steer_vendor_cache();
  if (statistics().cached > bytes) trim();
}

}  // namespace detail

memory_pool::memory_pool(const device& d, memory_kind kind) : impl_{&detail::access::impl(d)->pool_of(kind)} {}

memory_statistics memory_pool::statistics() const { return impl_->statistics(); }
void memory_pool::set_limit(std::size_t bytes) const { impl_->set_limit(bytes); }
void memory_pool::set_cache_limit(std::size_t bytes) const { impl_->set_cache_limit(bytes); }
void memory_pool::trim() const { impl_->trim(); }

}  // namespace heddle
