// Memory that a front has declared.
#pragma once

#include "backend/check/arena.hpp"

namespace heddle::detail::check {

/// The shadow of a variable from `add_global_variable`, or null.
block* global_variable_at(std::uintptr_t address);

}  // namespace heddle::detail::check
