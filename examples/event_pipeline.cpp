// One event from samples to a summary: append the hits, group them by module, and reduce. The host never learns how
// many hits there are, and waits only at the end.
#include <algorithm>
#include <cstdio>
#include <heddle/algorithm.hpp>

using heddle::view;

constexpr std::size_t modules = 200, channels = 512;
constexpr float threshold = 2;

struct hit {
  unsigned module;
  float charge;
};

struct module_summary {
  unsigned hits;
  float charge;
};

struct find_hits {
  HEDDLE_FN void operator()(heddle::id<2> at, view<const float, 2> samples, heddle::append_view<hit> hits) const {
    hits.push_back_if(samples[at] > threshold, {static_cast<unsigned>(at[0]), samples[at]});
  }
};

/// Fills in a module's row, and gives its charge to the reduction.
struct summarise {
  HEDDLE_FN float operator()(std::size_t m, view<const hit> hits, view<const unsigned> offsets,
                             view<const unsigned> members, heddle::soa_view<module_summary> summaries) const {
    float charge = 0;
    for (unsigned i = offsets[m]; i < offsets[m + 1]; ++i) charge += hits[members[i]].charge;
    summaries[m] = {offsets[m + 1] - offsets[m], charge};
    return charge;
  }
};

int main() {
  std::vector<float> samples(modules * channels);
  std::ranges::generate(samples, [random = heddle::philox4x32{1}]() mutable { return random.normal(); });

  heddle::queue q;
  heddle::append_buffer<hit> hits{q, samples.size() / 16};  // if that is too few, the download says how many it takes
  heddle::buffer<unsigned> offsets{q, modules + 1}, members{q, hits.capacity()};
  heddle::soa_buffer<module_summary> summaries{q, modules};
  heddle::buffer<float> total{q, 1};

  const auto input = q.borrow(view<const float, 2>{samples.data(), {modules, channels}});
  q.parallel_for(input.extents(), find_hits{}, input, hits);
  heddle::group_by(q, hits, offsets, members, HEDDLE_LAMBDA((const hit& h) { return h.module; }));
  q.parallel_reduce(modules, total, 0, heddle::plus<>{}, summarise{}, hits.view(), offsets, members, summaries);
  const float charge = q.download(total)[0];

  std::vector<unsigned> counts(modules);
  double exact = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (samples[i] > threshold) ++counts[i / channels], exact += samples[i];
  }
  const bool right =
      q.download(summaries.column(&module_summary::hits)) == counts && std::abs(charge / exact - 1) < 1e-5;
  std::printf("%zu hits with a charge of %.1f: %s\n", q.download(hits.size()), charge, right ? "right" : "WRONG");
  return right ? 0 : 1;
}
