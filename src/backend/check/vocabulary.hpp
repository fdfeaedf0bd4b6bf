// Reports are written in heddle's words, and translated for a front's users.
#pragma once

#include <string>
#include <string_view>

namespace heddle::detail::check {

/// Whether the program called `use_cuda_words`.
bool speaks_cuda();

/// Translates a phrase of the checker's own. It must hold no name from the program.
std::string worded(std::string_view phrase);

}  // namespace heddle::detail::check
