// -ffast-math must not loosen the divisions of doubles that stand for a kernel's integer ones.
#include <heddle/heddle.hpp>

int main() {
  heddle::queue q{heddle::device::find("cpu")};
  heddle::buffer<unsigned> out{q, 256};
  for (unsigned divisor = 1; divisor < 200; ++divisor) {
    const auto kernel = [=](auto item, heddle::view<unsigned> quotients) {
      quotients[item.get_global_id(0)] = item.get_local_linear_id() / divisor;
    };
    q.parallel_for(heddle::grid{1, heddle::fixed<256>}, kernel, out);
    const std::vector<unsigned> quotients = q.download(out);
    for (unsigned i = 0; i < quotients.size(); ++i) {
      if (quotients[i] != i / divisor) return 1;
    }
  }
}
