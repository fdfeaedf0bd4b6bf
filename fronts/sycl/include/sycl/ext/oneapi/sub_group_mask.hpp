// sycl_ext_oneapi_sub_group_mask: a bit for each item of a sub-group.
#pragma once

#include <bit>
#include <sycl/kernel/group_algorithms.hpp>
#include <sycl/numeric/marray.hpp>

#define SYCL_EXT_ONEAPI_SUB_GROUP_MASK 1

namespace sycl::ext::oneapi {

class sub_group_mask {
  using word = std::uint64_t;

public:
  static constexpr std::size_t max_bits = 64;

  class reference {
  public:
    reference(sub_group_mask& mask, std::size_t bit) : mask_{mask}, bit_{bit} {}
    reference(const reference&) = default;
    ~reference() = default;

    operator bool() const { return mask_.test(bit_); }
    bool operator~() const { return !*this; }
    reference& operator=(bool value) {
      mask_.set(bit_, value);
      return *this;
    }
    reference& operator=(const reference& other) { return *this = static_cast<bool>(other); }
    reference& flip() { return *this = !*this; }

  private:
    sub_group_mask& mask_;
    std::size_t bit_;
  };

  sub_group_mask() = default;
  sub_group_mask(unsigned long long bits) : bits_{bits} {}

  bool test(id<1> bit) const { return (bits_ & shifted(1, bit)) != 0; }
  bool operator[](id<1> bit) const { return test(bit); }
  reference operator[](id<1> bit) { return {*this, bit}; }
  bool all() const { return count() == size_; }
  bool any() const { return bits_ != 0; }
  bool none() const { return bits_ == 0; }
  std::uint32_t count() const { return static_cast<std::uint32_t>(std::popcount(bits_)); }
  std::uint32_t size() const { return size_; }
  /// `size()` if no bit is set.
  id<1> find_low() const { return any() ? std::countr_zero(bits_) : size_; }
  id<1> find_high() const { return any() ? std::bit_width(bits_) - 1 : size_; }

  /// `T` is an integer, or a marray of them with the lowest bits first.
  template <class T>
  void insert_bits(const T& bits, id<1> first = 0) {
    if constexpr (sycl::detail::vector<T>) {
      for (std::size_t i = 0; i < T::size(); ++i) insert_bits(bits[i], first + i * 8 * sizeof bits[i]);
    } else {
      using field = std::make_unsigned_t<T>;
      keep((bits_ & ~shifted(static_cast<field>(-1), first)) | shifted(static_cast<field>(bits), first));
    }
  }
  template <class T>
  void extract_bits(T& bits, id<1> first = 0) const {
    if constexpr (sycl::detail::vector<T>) {
      for (std::size_t i = 0; i < T::size(); ++i) extract_bits(bits[i], first + i * 8 * sizeof bits[i]);
    } else {
      bits = static_cast<T>((*this >> first).bits_);
    }
  }

  void set() { keep(~word{0}); }
  void set(id<1> bit, bool value = true) { keep(value ? bits_ | shifted(1, bit) : bits_ & ~shifted(1, bit)); }
  void reset() { keep(0); }
  void reset(id<1> bit) { set(bit, false); }
  void reset_low() { reset(find_low()); }
  void reset_high() { reset(find_high()); }
  void flip() { keep(~bits_); }
  void flip(id<1> bit) { set(bit, !test(bit)); }

  sub_group_mask& operator&=(const sub_group_mask& other) { return keep(bits_ & other.bits_); }
  sub_group_mask& operator|=(const sub_group_mask& other) { return keep(bits_ | other.bits_); }
  sub_group_mask& operator^=(const sub_group_mask& other) { return keep(bits_ ^ other.bits_); }
  sub_group_mask& operator<<=(std::size_t n) { return keep(shifted(bits_, n)); }
  sub_group_mask& operator>>=(std::size_t n) { return keep(n < max_bits ? bits_ >> n : 0); }
  sub_group_mask operator~() const { return sub_group_mask{*this}.keep(~bits_); }
  sub_group_mask operator<<(std::size_t n) const { return sub_group_mask{*this} <<= n; }
  sub_group_mask operator>>(std::size_t n) const { return sub_group_mask{*this} >>= n; }
  friend sub_group_mask operator&(sub_group_mask a, const sub_group_mask& b) { return a &= b; }
  friend sub_group_mask operator|(sub_group_mask a, const sub_group_mask& b) { return a |= b; }
  friend sub_group_mask operator^(sub_group_mask a, const sub_group_mask& b) { return a ^= b; }
  friend bool operator==(const sub_group_mask& a, const sub_group_mask& b) { return a.bits_ == b.bits_; }

private:
  friend sycl::detail::inside;
  sub_group_mask(word bits, std::uint32_t size) : bits_{bits}, size_{size} {}

  static word shifted(word bits, std::size_t n) { return n < max_bits ? bits << n : 0; }
  sub_group_mask& keep(word bits) { return bits_ = bits & ~shifted(~word{0}, size_), *this; }

  word bits_ = 0;
  std::uint32_t size_ = max_bits;
};

template <std::same_as<sub_group> Group>
HEDDLE_FN inline sub_group_mask group_ballot(Group g, bool predicate = true) {
  const sycl::detail::lanes& lanes = sycl::detail::inside::of(g);
  const std::uint32_t votes = lanes.visit([&](const auto& n) { return heddle::group_ballot(n, predicate).bits(); });
  return sycl::detail::inside::make<sub_group_mask>(votes >> lanes.first() % sycl::detail::native_width, lanes.width);
}

}  // namespace sycl::ext::oneapi
