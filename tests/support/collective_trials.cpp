#include "support/collective_trials.hpp"

namespace test {
namespace {

using generator = std::mt19937_64;

/// Even odds, sparse, dense, none or all.
std::uint64_t random_bits(generator& random) {
  const std::uint64_t a = random(), b = random(), c = random();
  const std::uint64_t kinds[] = {a, a, a & b & c, a | b | c, 0, ~std::uint64_t{0}};
  return kinds[random() % std::size(kinds)];
}

/// The low halves are all different, or take few values; then one member may dissent.
void draw_values(team& t, generator& random) {
  const std::uint64_t varying_bits[] = {~std::uint64_t{0}, ~std::uint64_t{0}, 0xffffffff00000007, 0x100000003,
                                        0xffffffff00000000};
  const std::uint64_t varying = varying_bits[random() % std::size(varying_bits)];
  const std::uint64_t common = random() % 2 != 0 ? random() : 0;
  for (std::size_t i = 0; i < t.size(); ++i) t.seeds.push_back(common ^ (random() & varying));
  if (random() % 2 != 0) t.seeds[random() % t.size()] ^= 1;
}

void draw_arguments(team& t, std::uint32_t width, generator& random) {
  t.args.init = random();
  t.args.member = random() % t.size();
  t.args.segment = std::max(width >> (random() % 2 != 0 ? 0 : random() % 7), 1U);
  const std::uint64_t distances[] = {1, random() % t.args.segment, random() % t.args.segment,
                                     random() % (2 * width + 1), 0xffffffff - random() % 4};
  t.args.distance = static_cast<std::uint32_t>(distances[random() % std::size(distances)]);
}

struct cast_team : team {
  std::size_t round_start;  ///< where the orders of its group's round begin
  const char* kind;
  const model* expected;
  std::uint64_t outer, inner;
};

/// The teams of all rounds. In the first group, those of one round call the same collective; in the others they differ.
std::vector<cast_team> draw_teams(const trial& t) {
  generator random{t.size * 128 + t.width};
  const std::size_t rounds = t.over_group.size() + t.over_lanes.size();
  std::vector<cast_team> teams;
  for (std::size_t turn = 0; turn < trial::groups * rounds; ++turn) {
    const bool whole = turn % rounds < t.over_group.size();
    const std::vector<model>& models = whole ? t.over_group : t.over_lanes;
    std::size_t operation = turn;
    const auto add = [&](std::uint32_t first, std::uint32_t last, std::uint64_t outer, std::uint64_t inner) {
      cast_team next{{}, turn * t.size, whole ? "group" : t.subsets ? "subset" : "sub-group", nullptr, outer, inner};
      for (std::uint32_t item = first; item < std::min(last, t.size); ++item) {
        if (((outer & inner) >> item % t.width) % 2 == 0) continue;
        next.items.push_back(item);
        next.lanes.push_back(item % t.width);
      }
      if (next.items.empty()) return;
      next.args.operation = (turn < rounds ? operation : operation++) % models.size();
      next.expected = &models[next.args.operation];
      draw_arguments(next, t.width, random);
      draw_values(next, random);
      teams.push_back(std::move(next));
    };
    const std::uint32_t span = whole ? t.size : t.width;
    for (std::uint32_t first = 0; first < t.size; first += span) {
      const std::uint64_t outer = t.subsets ? random_bits(random) : ~std::uint64_t{0};
      const std::uint64_t inner = t.subsets ? random_bits(random) : ~std::uint64_t{0};
      add(first, first + span, outer, inner);
      add(first, first + span, outer, ~inner);
    }
  }
  return teams;
}

}  // namespace

void trial::check(heddle::queue& q, const char* form,
                  const std::function<void(heddle::view<const order>, heddle::view<outcome>)>& launch) const {
  const std::vector<cast_team> teams = draw_teams(*this);
  std::vector<order> orders(groups * (over_group.size() + over_lanes.size()) * size);
  for (const cast_team& t : teams) {
    for (std::size_t i = 0; i < t.size(); ++i)
      orders[t.round_start + t.items[i]] = {t.args, t.seeds[i], t.outer, t.inner};
  }
  auto in = q.upload(orders);
  auto out = q.upload(outcomes(orders.size(), {0xdead, 0xdead}));
  launch(in.view(), out.view());
  const outcomes results = q.download(out);

  int reported = 0;
  for (const cast_team& t : teams) {
    const outcomes expected = t.expected->of(t);
    for (std::size_t i = 0; i < t.size(); ++i) {
      const outcome got = results[t.round_start + t.items[i]];
      if (got == expected[i]) continue;
      ADD_FAILURE() << form << ", width " << width << ", group size " << size << ": " << t.expected->name
                    << " (operation " << t.args.operation << ") over a " << t.kind << " of " << t.size()
                    << " gave item " << t.items[i] << " (member " << i << ") 0x" << std::hex << got.value
                    << " and total 0x" << got.total << ", not 0x" << expected[i].value << " and 0x" << expected[i].total
                    << "; lanes 0x" << (t.outer & t.inner) << std::dec << ", source member " << t.args.member
                    << ", distance " << t.args.distance << ", segment " << t.args.segment;
      if (++reported == 4) return;
      break;
    }
  }
}

std::vector<std::uint32_t> awkward_sizes(std::uint32_t width) {
  std::vector<std::uint32_t> sizes{1, 2, 3, width - 1, width, width + 1, 2 * width, 3 * width - 1, 4 * width};
  sizes.push_back(std::min(16 * width, 512U));
  generator random{width};
  for (int i = 0; i < 6; ++i) sizes.push_back(1 + random() % (i < 4 ? 4 * width : 400));
  return sizes;
}

}  // namespace test
