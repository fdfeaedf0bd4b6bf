#include "options.hpp"

#include <charconv>
#include <stdexcept>

namespace heat {

const char* const help =
    R"(usage: [mpirun -n RANKS] heddle-heat [--size COLUMNSxROWS] [--time T] [-o OUT.png] [--raw FILE]

Lets hot spots cool on a plate with a cold rim, compares the result with the exact solution, and draws it.

  --size COLUMNSxROWS   the points inside the rim, from 1 to 65535 each way; the default is 768x512
  --time T              how long, from 0 to 10, where the shorter side and the diffusivity are 1; the default is 0.001
  -o OUT.png            the picture, one pixel a point; the default is heat.png
  --raw FILE            the temperatures too, as rows of native doubles

The ranks of a node take its GPUs in turn, or divide its cores. HEDDLE_DEVICE chooses the kind: cpu, cuda, ...
)";

namespace {

template <class T>
bool read_number(std::string_view text, T least, T most, T& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() && number >= least && number <= most;
}

bool read_size(std::string_view text, plate& grid) {
  constexpr std::size_t longest_side = 65'535;  // libpng takes under 2^32 pixels
  const std::size_t x = text.find('x');
  return x != text.npos && read_number<std::size_t>(text.substr(0, x), 1, longest_side, grid.columns) &&
         read_number<std::size_t>(text.substr(x + 1), 1, longest_side, grid.rows);
}

}  // namespace

options parse(std::span<char*> words) {
  options o;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string word = words[i];
    const auto value = [&] {
      if (i + 1 == words.size() || *words[i + 1] == 0) throw std::invalid_argument{word + " needs a value"};
      return words[++i];
    };
    const auto require = [&](bool is_valid, const char* expected) {
      if (!is_valid) throw std::invalid_argument{word + " is \"" + words[i] + "\", but must be " + expected};
    };
    if (word == "-h" || word == "--help") o.wants_help = true;
    else if (word == "--size") require(read_size(value(), o.grid), "like 768x512, from 1 to 65535 each way");
    else if (word == "--time") require(read_number(value(), 0., 10., o.time), "a number from 0 to 10");
    else if (word == "-o") o.picture = value();
    else if (word == "--raw") o.raw = value();
    else throw std::invalid_argument{"unexpected argument \"" + word + "\": see --help"};
  }
  if (o.picture == o.raw) throw std::invalid_argument{o.raw + " is both the picture and the raw file"};
  return o;
}

}  // namespace heat
