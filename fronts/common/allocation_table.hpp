// The memory that a front's runtime has handed out or been told of, to be found by any address in it.
#pragma once

#include <heddle/host/buffer.hpp>
#include <map>
#include <mutex>
#include <optional>

namespace heddle::detail {

/// A `Record` has `begin` and `bytes`, and whatever else its front needs. Any thread may call any member.
template <class Record>
class allocation_table {
public:
  /// It is never destroyed, as static objects may free memory.
  static allocation_table& get() {
    static auto* const instance = new allocation_table;
    return *instance;
  }

  /// `owner` is released with the record.
  void add(const Record& record, buffer<std::byte> owner = {}) {
    const std::lock_guard lock{mutex_};
    entries_.emplace(record.begin, entry{record, std::move(owner)});
  }

  /// The last that overlaps the `bytes` at `address`.
  std::optional<Record> find(const void* address, std::size_t bytes = 1) const {
    if (address == nullptr) return std::nullopt;
    const std::lock_guard lock{mutex_};
    const auto after = entries_.lower_bound(static_cast<const std::byte*>(address) + bytes);
    if (after == entries_.begin()) return std::nullopt;
    const Record& record = std::prev(after)->second.record;
    return std::less<const void*>{}(address, record.begin + record.bytes) ? std::optional{record} : std::nullopt;
  }

  /// Says whether one began there.
  bool erase(const void* begin) {
    const std::lock_guard lock{mutex_};
    return entries_.erase(begin) != 0;
  }

  template <std::predicate<const Record&> Predicate>
  void erase_if(const Predicate& goes) {
    const std::lock_guard lock{mutex_};
    std::erase_if(entries_, [&](const auto& known) { return goes(known.second.record); });
  }

private:
  struct entry {
    Record record;
    buffer<std::byte> owner;
  };

  mutable std::mutex mutex_;
  std::map<const void*, entry> entries_;
};

}  // namespace heddle::detail
