// A seeded property test of the collectives. One launch plays many rounds with no barrier between them. In each round
// every team calls one collective, picked at run time, and each item's result is compared with the serial model's.
#pragma once

#include <functional>
#include <random>
#include <span>

#include "support/collective_models.hpp"
#include "support/device_test.hpp"

namespace test {

/// What one item is to do in one round.
struct order {
  call args;
  std::uint64_t seed;
  std::uint64_t outer, inner;  ///< its subset is the lanes in both; it sits the round out if `outer` is empty
};

template <class T>
HEDDLE_FN void fill(T& x, std::uint64_t seed) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t k = 0; k < std::extent_v<T>; ++k) x[k] = value_of<std::remove_extent_t<T>>(seed, k);
  } else {
    x = value_of<T>(seed);
  }
}

/// `own` picks the item's part of a result.
template <class Result>
HEDDLE_FN outcome outcome_of(const Result& result, const auto& own) {
  if constexpr (requires { result.total; }) return outcome{outcome_of(result.values, own).value, digest(result.total)};
  else if constexpr (heddle::concepts::private_memory<Result>) return outcome{digest(result(own))};
  else return outcome{digest(result)};
}

/// `in` and `out` are the calling item's.
struct in_item_form {
  template <class Operation, class Team>
  HEDDLE_FN static void play(const Team& team, const call& args, const order* in, outcome* out) {
    heddle::detail::slot<typename Operation::type> x;
    fill(x.value, in->seed);
    *out = outcome_of(Operation::run(team, x.value, args), 0);
  }
};

/// `in` and `out` are those of the group's first item.
struct in_group_form {
  template <class Operation, class Team>
  HEDDLE_FN static void play(const Team& team, const call& args, const order* in, outcome* out) {
    auto x = heddle::private_memory<typename Operation::type>(team);
    team.parallel_for_work_item(heddle::no_barrier,
                                [&](auto item) { fill(x(item), in[item.get_local_linear_id()].seed); });
    const auto result = Operation::run(team, x, args);
    team.parallel_for_work_item(heddle::no_barrier,
                                [&](auto item) { out[item.get_local_linear_id()] = outcome_of(result, item); });
  }
};

struct model {
  const char* name;
  outcomes (*of)(const team&);
};

template <class... Operations>
struct operations {
  static constexpr std::uint32_t count = sizeof...(Operations);
  template <class... More>
  using with = operations<Operations..., More...>;

  static std::vector<model> models() { return {model{Operations::name, Operations::model}...}; }

  template <class Form, class Team>
  HEDDLE_FN static void play(const Team& team, const call args, const order* in, outcome* out) {
    std::uint32_t index = 0;
    ((args.operation == index++ ? Form::template play<Operations>(team, args, in, out) : void()), ...);
  }
};

// The kernels. A group has a round for each of `OverGroup`, then one for each of `OverLanes`.

template <class OverGroup, class OverLanes>
struct item_form_rounds {
  HEDDLE_FN void operator()(auto item, heddle::view<const order> in, heddle::view<outcome> out) const {
    const auto group = item.get_group();
    constexpr std::uint32_t rounds = OverGroup::count + OverLanes::count;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      const std::size_t i =
          (group.get_group_linear_id() * rounds + round) * group.get_local_linear_range() + item.get_local_linear_id();
      if (round < OverGroup::count) OverGroup::template play<in_item_form>(group, in[i].args, &in[i], &out[i]);
      else OverLanes::template play<in_item_form>(item.get_sub_group(), in[i].args, &in[i], &out[i]);
    }
  }
};

template <class OverGroup, class OverLanes>
struct group_form_rounds {
  HEDDLE_FN void operator()(auto group, heddle::view<const order> in, heddle::view<outcome> out) const {
    constexpr std::uint32_t rounds = OverGroup::count + OverLanes::count;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      const std::size_t i = (group.get_group_linear_id() * rounds + round) * group.get_local_linear_range();
      if (round < OverGroup::count) {
        OverGroup::template play<in_group_form>(group, in[i].args, &in[i], &out[i]);
      } else {
        group.parallel_for_sub_group(heddle::no_barrier, [&](auto lanes) {
          const std::size_t first = i + lanes.get_group_linear_id() * decltype(lanes)::width;
          OverLanes::template play<in_group_form>(lanes, in[first].args, &in[i], &out[i]);
        });
      }
    }
  }
};

template <class OverLanes>
struct subset_rounds {
  HEDDLE_FN void operator()(auto item, heddle::view<const order> in, heddle::view<outcome> out) const {
    const auto lanes = item.get_sub_group();
    using mask = typename decltype(lanes)::mask_type;
    for (std::uint32_t round = 0; round < OverLanes::count; ++round) {
      const std::size_t i = (item.get_group_linear_id() * OverLanes::count + round) * item.get_local_range().size() +
                            item.get_local_linear_id();
      if (in[i].outer == 0) continue;
      const auto subset = lanes.subset(mask{in[i].outer}).subset(mask{in[i].inner});
      OverLanes::template play<in_item_form>(subset, in[i].args, &in[i], &out[i]);
    }
  }
};

/// The host's side of a launch of those kernels.
struct trial {
  static constexpr std::size_t groups = 3;

  std::uint32_t width, size;
  std::vector<model> over_group, over_lanes;
  bool subsets = false;

  /// Draws the orders from a seed that depends only on the sizes, and reports each team's first wrong result.
  void check(heddle::queue& q, const char* form,
             const std::function<void(heddle::view<const order>, heddle::view<outcome>)>& launch) const;
};

/// Group sizes around the multiples of `width` that the collectives treat differently, and some at random.
std::vector<std::uint32_t> awkward_sizes(std::uint32_t width);

/// `size` is a number, a range or a `fixed`.
template <class OverGroup, class OverLanes, class Size, class... Options>
void check_both_forms(heddle::queue& q, std::uint32_t width, Size size, Options... options) {
  heddle::detail::range_for<Size> extent = size;
  extent[0] *= trial::groups;
  const auto all = heddle::cover(extent, size, options...);
  const trial t{width, static_cast<std::uint32_t>(all.get_local_range().size()), OverGroup::models(),
                OverLanes::models()};
  t.check(q, "item form", [&](heddle::view<const order> in, heddle::view<outcome> out) {
    q.parallel_for(all, item_form_rounds<OverGroup, OverLanes>{}, in, out);
  });
#ifndef TEST_ITEM_FORM_ONLY  // the plug-in does not touch the group form
  t.check(q, "group form", [&](heddle::view<const order> in, heddle::view<outcome> out) {
    q.parallel_for_work_group(all, group_form_rounds<OverGroup, OverLanes>{}, in, out);
  });
#endif
}

// One of each kind, which every width runs.

using group_basics =
    operations<votes<bool>, broadcast<affine>, reduce<std::uint32_t, heddle::plus<>>, reduce<affine, compose>,
               scan<scan_form::exclusive_with_total, std::uint32_t, heddle::plus<>>,
               scan<scan_form::inclusive, affine, compose>, sort<affine, by_shift>>;

using lane_basics = group_basics::with<ballot, match<std::uint32_t>, shuffle<route::select_each, std::uint64_t>,
                                       shuffle<route::left, std::uint64_t>, shuffle<route::right, std::uint64_t>,
                                       shuffle<route::by_xor, std::uint64_t>>;

}  // namespace test
