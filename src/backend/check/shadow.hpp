// What the checker remembers of each 4-byte word.
#pragma once

#include <cstdint>

namespace heddle::detail::check {

inline constexpr std::size_t word_bytes = 4;
/// A bit for each byte of a word.
inline constexpr unsigned whole_word = 0xF;

/// Counts synchronisations over the life of the process. Groups run one at a time, so a tick also names the launch and
/// the group that were running.
using tick = std::uint64_t;

/// One access to some bytes of a word.
class stamp {
public:
  static constexpr int tick_bits = 33, item_bits = 10, site_bits = 17;

  stamp() = default;
  stamp(tick time, std::uint32_t item, std::uint32_t site, unsigned bytes)
      : bits_{time << time_at | item << item_at | site << site_at | bytes} {}

  tick time() const { return bits_ >> time_at; }
  std::uint32_t item() const { return static_cast<std::uint32_t>(bits_) >> item_at & ((1U << item_bits) - 1); }
  std::uint32_t site() const { return static_cast<std::uint32_t>(bits_) >> site_at & ((1U << site_bits) - 1); }
  unsigned bytes() const { return bits_ & whole_word; }

private:
  static constexpr int site_at = 4, item_at = site_at + site_bits, time_at = item_at + item_bits;

  std::uint64_t bits_;
};

/// Which of a word's bytes hold a value, and how its stamps are laid out.
///
/// A word whose last access was a plain one to all of it mostly has one write and two reads to remember. It keeps those
/// in fixed slots, which a hook updates in a few instructions. Any other keeps a list.
struct word_state {
  enum slot : unsigned { write, first_read, latest_read };

  static constexpr unsigned list_flag = 0x80;
  static constexpr unsigned flag(unsigned s) { return 0x10U << s; }

  unsigned written() const { return bits & whole_word; }
  bool is_list() const { return (bits & list_flag) != 0; }
  bool has(unsigned s) const { return (bits & flag(s)) != 0; }
  unsigned list_size() const { return bits >> 4 & 7; }

  void set_written(unsigned bytes) { bits = static_cast<std::uint8_t>((bits & ~whole_word) | bytes); }
  void set_slots(unsigned flags) { bits = static_cast<std::uint8_t>(written() | flags); }
  void set_list_size(unsigned size) { set_slots(list_flag | size << 4); }

  std::uint8_t bits;
};

/// Calls `f(word's address, its bytes that lie in the range)`.
template <class F>
void for_each_word(std::uintptr_t address, std::size_t bytes, const F& f) {
  const std::uintptr_t end = address + bytes;
  unsigned mask = whole_word << address % word_bytes & whole_word;
  for (std::uintptr_t word = address - address % word_bytes; word < end; word += word_bytes, mask = whole_word) {
    f(word, end - word < word_bytes ? mask & ~(whole_word << (end - word)) : mask);
  }
}

}  // namespace heddle::detail::check
