#include "backend/check/unwritten.hpp"

#include "backend/check/poison.hpp"

namespace heddle::detail::check {
namespace {

poison poison_for(address_range read, bool has_no_value) {
  if (!has_no_value) return poison::in_struct;
  return read.bytes == sizeof(double) ? poison::in_double : poison::in_float;
}

/// Poisons the bytes that hold no value. Memory starts as zeros, so any other contents came from unchecked code: they
/// then count as written, and the result is false.
bool try_to_poison(address_range r, poison p) {
  for (std::uintptr_t byte = r.begin; byte != r.end(); ++byte) {
    if (arena::is_written(byte) || *pointer_to(byte) == std::byte{0} || may_be_poison(*pointer_to(byte))) continue;
    arena::set_written(r, true);
    return false;
  }
  for (std::uintptr_t byte = r.begin; byte != r.end(); ++byte) {
    if (!arena::is_written(byte)) *pointer_to(byte) = poison_at(p, byte);
  }
  return true;
}

}  // namespace

void unwritten_tracker::before(const memory_access& a) {
  // For a struct's assignment g++ calls the write's hook, then the read's, and only then copies.
  const bool may_be_its_read = store_ && store_->logged_at + 1 == logged_ && !a.kind.writes() &&
                               a.bytes == store_->access.bytes && a.address != store_->access.address;
  if (store_ && !may_be_its_read) follow_store();
  if (logged_ > reach) judge(logged_ - reach);
}

void unwritten_tracker::follow(const memory_access& a, bool is_bulk, bool found_unwritten) {
  if (a.kind.writes()) {
    store_ = {a, logged_, is_bulk};
    return;
  }
  if (!found_unwritten) return;
  const bool has_no_value = arena::count_written(a.range()) == 0;
  if (!try_to_poison(a.range(), poison_for(a.range(), has_no_value))) return;
  reads_.push_back({{a, logged_, is_bulk}, has_no_value});

  const logged_access& last = log_[(logged_ - 1) % log_size];
  if (!std::exchange(is_active_, true) && logged_ != item_start_ && last.writes && last.bytes == a.bytes) {
    const std::uintptr_t instruction = a.instruction - static_cast<std::uint32_t>(a.instruction) + last.instruction;
    store_ = {{last.address, last.bytes, plain_write, instruction, a.path, a.item}, logged_ - 1, last.is_bulk != 0};
  }
}

unwritten_tracker::poisoned_read* unwritten_tracker::source_of(address_range stored, bool is_bulk) {
  poisoned_read* found = nullptr;
  for (poisoned_read& r : reads_) {
    const address_range from = r.access.range();
    if (from.bytes != stored.bytes || (found != nullptr && r.was_copied)) continue;
    const bool is_same = r.has_no_value
                             ? r.is_bulk == is_bulk && holds_poison(stored, poison_for(from, true), from.begin)
                             : from.begin != stored.begin &&
                                   std::memcmp(pointer_to(from.begin), pointer_to(stored.begin), from.bytes) == 0;
    if (is_same && !r.was_copied) return &r;
    if (is_same) found = &r;
  }
  return found;
}

void unwritten_tracker::follow_store() {
  const traced_access store = *std::exchange(store_, std::nullopt);
  const address_range to = store.access.range();
  const block* const destination = arena::owner(to.begin);
  if (destination == nullptr || !destination->holds(to.begin, to.bytes)) return;

  memory_access blamed = store.access;
  if (poisoned_read* const source = source_of(to, store.is_bulk)) {
    source->was_copied = true;
    blamed = source->access;
    if (source->has_no_value) arena::set_written(to, false);
    else arena::copy_written(to.begin, source->access.address, to.bytes);
  } else {  // it may have come a longer way, and only whole words of poison are surely no chance
    for_each_word(to.begin, to.bytes, [](std::uintptr_t word, unsigned bytes) {
      if (bytes == whole_word && holds_any_poison({word, word_bytes})) arena::set_written({word, word_bytes}, false);
    });
    const bool is_number = !store.is_bulk && (to.bytes == 4 || to.bytes == 8) && !reads_.empty();
    if (is_number && --near_misses_left_ >= 0 && is_near_poison(to)) arena::set_written(to, false);
  }
  if (!destination->is_local && arena::count_written(to) == 0) stores_.push_back({store, blamed});
}

unwritten_tracker::neighbours unwritten_tracker::neighbours_of(const traced_access& t) const {
  constexpr std::size_t widest_padding = 8;
  neighbours found;
  std::uintptr_t begin = t.access.address, end = begin + t.access.bytes;
  const auto consider = [&](const logged_access& other) {
    const bool is_below = begin - (other.address + other.bytes) < widest_padding;
    const bool is_above = other.address - end < widest_padding;
    // The same instruction is a loop over an array.
    const bool is_same = other.instruction == static_cast<std::uint32_t>(t.access.instruction);
    if ((other.writes != 0) != t.access.kind.writes() || !(is_below || is_above) || is_same) return;
    (is_below ? begin : end) = is_below ? other.address : other.address + other.bytes;
    if (arena::count_written({other.address, other.bytes}) == 0) return;
    found.have_values = true;
    found.have_false_flag = found.have_false_flag || (other.bytes == 1 && *pointer_to(other.address) == std::byte{0});
  };
  const std::uint64_t oldest = std::max(item_start_, logged_ - std::min(logged_, log_size));
  for (std::uint64_t i = t.logged_at; i > oldest; --i) consider(log_[(i - 1) % log_size]);
  for (std::uint64_t i = t.logged_at + 1; i < logged_; ++i) consider(log_[i % log_size]);
  return found;
}

void unwritten_tracker::judge(std::uint64_t end) {
  const auto report = [&](const memory_access& a) {
    monitor_.report(rules::unwritten, a, [&] {
      note memory = arena::owner(a.address)->describe(a.address, a.bytes);
      if (a.kind.writes()) memory.text = "a struct's unset field goes into " + memory.text;
      return memory;
    });
  };
  for (; !reads_.empty() && reads_.front().logged_at < end; reads_.pop_front()) {
    const poisoned_read& r = reads_.front();
    if (!r.has_no_value || r.was_copied) continue;
    // Beside a false flag it is taken for an empty optional, which compilers load before they test the flag.
    const neighbours beside = neighbours_of(r);
    if (!beside.have_false_flag && !(beside.have_values && r.is_bulk)) report(r.access);
  }
  for (; !stores_.empty() && stores_.front().logged_at < end; stores_.pop_front()) {
    if (!neighbours_of(stores_.front()).have_values) report(stores_.front().blamed);
  }
}

[[gnu::noinline]] void unwritten_tracker::conclude_all() {
  if (store_) follow_store();
  judge(logged_);
}

}  // namespace heddle::detail::check
