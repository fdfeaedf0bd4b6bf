// Copies and fills as tasks. Large ones use all cores, shared out as a kernel's items are.
#pragma once

#include <span>

#include "host/backend.hpp"

namespace heddle::detail::cpu {

std::unique_ptr<task> make_copy(const pitched_memory& to, const pitched_memory& from, const block_size& size);
std::unique_ptr<task> make_fill(const pitched_memory& to, const block_size& size, const void* value,
                                std::size_t value_bytes);

/// Asks for huge pages for a large block, which are far quicker to touch first. Gives the part that can have them.
std::span<std::byte> advise_huge_pages(void* data, std::size_t bytes);

}  // namespace heddle::detail::cpu
