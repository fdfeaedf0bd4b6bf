#include <cstring>

#include "scheduler.hpp"

namespace sycl::detail {

buffer_state::buffer_state(std::size_t bytes, std::size_t alignment, initial_data from, bool must_be_in_place)
    : bytes_{bytes}, alignment_{alignment}, from_{std::move(from)}, must_be_in_place_{must_be_in_place} {}

/// Where the results are to end up in the host's memory anyway, kernels work there. The checker would report that.
std::byte* buffer_state::data() {
  std::call_once(allocated_, [&] {
    const bool in_place = from_.is_writable && (must_be_in_place_ || (writes_back && !final_data));
    if (from_.data != nullptr && in_place && !program_is_checked) {
      data_ = static_cast<std::byte*>(const_cast<void*>(from_.data));
    } else if (bytes_ != 0) {
      data_ = static_cast<std::byte*>(allocate_usm(alignment_, bytes_, 1, usm::alloc::shared));
      if (data_ == nullptr)
        throw exception{errc::memory_allocation, "no room for a buffer of " + std::to_string(bytes_) + " bytes"};
      if (from_.data != nullptr) std::memcpy(data_, from_.data, bytes_);
    }
  });
  return data_;
}

void buffer_state::update_host() const {
  if (from_.is_writable && from_.data != nullptr && data_ != nullptr && data_ != from_.data) {
    std::memcpy(const_cast<void*>(from_.data), data_, bytes_);
  }
}

buffer_state::~buffer_state() {
  wait_for_uses(*this);
  const auto* const contents = data_ != nullptr ? data_ : static_cast<const std::byte*>(from_.data);
  if (writes_back && final_data) {
    if (*final_data && contents != nullptr) (*final_data)(contents);
  } else if (writes_back && uses.was_written) {
    update_host();
  }
  if (data_ != nullptr && data_ != from_.data) release_usm(data_);
}

std::shared_ptr<buffer_state> make_buffer(const heddle::detail::any_range& extents, std::size_t element_bytes,
                                          std::size_t alignment, initial_data from, const property_list& properties) {
  std::size_t bytes = element_bytes;
  for (int d = 0; d < 3; ++d) {
    if (__builtin_mul_overflow(bytes, extents.extents[d], &bytes))
      throw_error(errc::memory_allocation, "the size of this buffer overflows");
  }
  return make_waiting_state<buffer_state>(bytes, alignment, std::move(from),
                                          properties.has_property<sycl::property::buffer::use_host_ptr>());
}

std::byte* data_of(buffer_state& buffer) { return buffer.data(); }

void set_write_back(buffer_state& buffer, bool enabled) { buffer.writes_back = enabled; }

void set_final_data(buffer_state& buffer, std::function<void(const std::byte*)> write) {
  buffer.final_data = std::move(write);
}

void require_part(const heddle::detail::any_range& part, const heddle::detail::any_range& offset,
                  const heddle::detail::any_range& whole, bool contiguous) {
  bool has_several_rows = false;
  for (int d = 3 - whole.dimensions; d < 3; ++d) {
    if (offset.extents[d] > whole.extents[d] || part.extents[d] > whole.extents[d] - offset.extents[d]) {
      throw_error(errc::invalid, "this range and offset reach outside the buffer");
    }
    if (contiguous && has_several_rows && part.extents[d] != whole.extents[d]) {
      throw_error(errc::invalid, "a sub-buffer must be contiguous in its buffer");
    }
    has_several_rows = has_several_rows || part.extents[d] > 1;
  }
}

}  // namespace sycl::detail
