// Runs softmax.hpp on halves, and compares it with a softmax in doubles.
#include "softmax.hpp"

#include <algorithm>
#include <cstdio>

int main() {
  constexpr std::size_t rows = 37, columns = 1001;
  std::vector<heddle::half> scores(rows * columns);
  std::ranges::generate(scores, [random = heddle::philox4x32{1}]() mutable { return 2 * random.normal(); });

  heddle::queue q;
  heddle::buffer<heddle::half, 2> in{q, {rows, columns}}, out{q, {rows, columns}};
  q.copy(in, scores);
  softmax(q, in, out);
  const auto found = q.download(out);

  bool right = true;
  for (std::size_t first = 0; first < scores.size(); first += columns) {
    double sum = 0;
    for (std::size_t i = first; i < first + columns; ++i) sum += std::exp(double{scores[i]});
    for (std::size_t i = first; i < first + columns; ++i) {
      const double exact = std::exp(double{scores[i]}) / sum;
      right = right && std::abs(found[i] - exact) <= 5e-4 * exact + 0x1p-25;  // what rounding to a half may cost
    }
  }
  std::printf("the softmax of %zu rows of %zu halves: %s\n", rows, columns, right ? "right" : "WRONG");
  return right ? 0 : 1;
}
