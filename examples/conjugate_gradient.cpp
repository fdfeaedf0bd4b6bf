// Solves A x = b by conjugate gradients, twice: with a launch for each step, and in one cooperative kernel, whose items
// meet at the root group in place of the end of a launch. A is a five-point stencil, from an implicit step of
// diffusion.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <heddle/algorithm.hpp>

using heddle::view;
using vector = view<double>;

constexpr std::size_t side = 128, unknowns = side * side;
constexpr int most_iterations = 500;
constexpr double tolerance = 1e-20;  // of the residual's square

/// Row `i` of A, times `v`.
HEDDLE_FN double row_times(view<const double> v, std::size_t i) {
  const std::size_t row = i / side, column = i % side;
  return 4.1 * v[i] - (row > 0 ? v[i - side] : 0) - (row + 1 < side ? v[i + side] : 0) - (column > 0 ? v[i - 1] : 0) -
         (column + 1 < side ? v[i + 1] : 0);
}

/// The three steps of an iteration, for one unknown. The first two give its term of a sum over all.
struct solver {
  vector x, r, p, ap;  // the solution, the residual, the direction, and A times that

  HEDDLE_FN double start(std::size_t i) const {
    x[i] = 0;
    p[i] = r[i];
    return r[i] * r[i];
  }
  HEDDLE_FN double multiply(std::size_t i) const {
    ap[i] = row_times(p, i);
    return p[i] * ap[i];
  }
  HEDDLE_FN double advance(std::size_t i, double alpha) const {
    x[i] += alpha * p[i];
    r[i] -= alpha * ap[i];
    return r[i] * r[i];
  }
  HEDDLE_FN void turn(std::size_t i, double beta) const { p[i] = r[i] + beta * p[i]; }
};

/// The sums stay on the device, but the host must wait for one in each iteration, to know when to stop.
void solve_with_launches(const heddle::queue& q, solver s) {
  heddle::buffer<double> rr{q, 1}, next_rr{q, 1}, pap{q, 1};
  const heddle::plus<> sum;
  q.parallel_reduce(unknowns, rr, 0, sum, HEDDLE_LAMBDA((std::size_t i) { return s.start(i); }));
  for (int k = 0; k < most_iterations && q.download(rr)[0] > tolerance; ++k) {
    const vector before = rr.view(), after = next_rr.view(), curvature = pap.view();
    q.parallel_reduce(unknowns, pap, 0, sum, HEDDLE_LAMBDA((std::size_t i) { return s.multiply(i); }));
    q.parallel_reduce(unknowns, next_rr, 0, sum, HEDDLE_LAMBDA((std::size_t i) { return s.advance(i, before[0] / curvature[0]); }));
    q.parallel_for(unknowns, HEDDLE_LAMBDA((std::size_t i) { s.turn(i, after[0] / before[0]); }));
    std::swap(rr, next_rr);
  }
}

/// Each group keeps one stretch of the unknowns. Every item gets the same sums, so all stop together.
struct whole_solve {
  HEDDLE_FN void operator()(auto group, solver s) const {
    const auto root = group.get_root_group();
    const std::size_t first = unknowns * group.get_group_linear_id() / group.get_group_linear_range();
    const std::size_t count = unknowns * (group.get_group_linear_id() + 1) / group.get_group_linear_range() - first;
    const auto sum_of = [&](auto term) {
      auto share = heddle::private_memory<double>(group, 0);
      group.parallel_for_work_item(count, [&](auto item) { share(item) += term(first + item.get_local_id(0)); });
      return heddle::reduce_over_group(root, share, heddle::plus<>{});
    };

    double rr = sum_of([&](std::size_t i) { return s.start(i); });
    for (int k = 0; k < most_iterations && rr > tolerance; ++k) {
      const double alpha = rr / sum_of([&](std::size_t i) { return s.multiply(i); });
      const double next_rr = sum_of([&](std::size_t i) { return s.advance(i, alpha); });
      group.parallel_for_work_item(count, [&](auto item) { s.turn(first + item.get_local_id(0), next_rr / rr); });
      heddle::group_barrier(root);  // the next product reads other groups' part of p
      rr = next_rr;
    }
  }
};

void solve_in_one_kernel(const heddle::queue& q, solver s) {
  const auto grid_of = [](std::size_t groups) { return heddle::cooperative(heddle::grid{groups, heddle::fixed<256>}); };
  // A barrier is cheapest with few groups, so take one for each compute unit.
  const std::size_t most = q.limits_for_work_group(grid_of(1), whole_solve{}, s).resident_groups;
  q.parallel_for_work_group(grid_of(std::min<std::size_t>(most, q.get_device().info().compute_units)), whole_solve{},
                            s);
}

int main() {
  heddle::philox4x32 random{1};
  std::vector<double> solution(unknowns), b(unknowns);
  for (double& value : solution) value = random() % 19 - 9.0;
  for (std::size_t i = 0; i < unknowns; ++i) b[i] = row_times({solution.data(), unknowns}, i);

  heddle::queue q;
  heddle::buffer<double> x{q, unknowns}, r{q, unknowns}, p{q, unknowns}, ap{q, unknowns};
  const auto is_right = [&](const char* name, auto solve) {
    std::chrono::duration<double, std::milli> time{};
    for (int run = 0; run < 2; ++run) {  // the first loads the kernels
      q.copy(r, b);
      q.fill(x, NAN);
      q.wait();
      const auto start = std::chrono::steady_clock::now();
      solve(q, solver{x.view(), r.view(), p.view(), ap.view()});
      q.wait();
      time = std::chrono::steady_clock::now() - start;
    }
    const auto is_close = [](double found, double wanted) { return std::abs(found - wanted) < 1e-8; };
    const bool right = std::ranges::equal(q.download(x), solution, is_close);
    std::printf("%s: %.2f ms, %s\n", name, time.count(), right ? "right" : "WRONG");
    return right;
  };
  return is_right("a launch for each step", solve_with_launches) && is_right("one kernel", solve_in_one_kernel) ? 0 : 1;
}
