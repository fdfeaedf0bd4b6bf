// heddle-heat's command line.
#pragma once

#include <span>
#include <string>

#include "plate.hpp"

namespace heat {

struct options {
  plate grid{768, 512};
  double time = 0.001;
  std::string picture = "heat.png", raw;
  bool wants_help = false;
};

extern const char* const help;

/// Throws std::invalid_argument with the word at fault, and what it must be.
options parse(std::span<char*> words);

}  // namespace heat
