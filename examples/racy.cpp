// A kernel with a bug that a GPU often hides: a barrier is missing. `heddle-c++ --check` reports it.
#include <heddle/heddle.hpp>

struct reverse {
  HEDDLE_FN void operator()(auto item, int* tile, heddle::view<int> out) const {
    const int i = item.get_local_id(0);
    tile[i] = i;
    heddle::group_barrier(item.get_group());
    tile[i] = tile[63 - i];  // the other item may have overwritten it
    out[i] = tile[i];
  }
};

int main() try {
  heddle::queue q;
  heddle::buffer<int> out{q, 64};
  q.parallel_for(heddle::grid{1, heddle::fixed<64>}, reverse{}, heddle::local_memory<int[64]>(), out);
  q.wait();
} catch (const heddle::error&) {  // the checker has printed its report
  return 1;
}
