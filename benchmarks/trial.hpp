// One workload on one device: its data, and the forms and peers that race on it.
#pragma once

#include <functional>
#include <heddle/host/queue.hpp>
#include <span>
#include <string>
#include <vector>

#include "peers/peer.hpp"

namespace bench {

class contest;

/// All entrants read the same input and write the same result, which must agree with that of the first.
class trial {
public:
  using tidier = std::function<void(std::span<unsigned>)>;

  trial(const heddle::queue& q, std::vector<const peer*> peers) : q_{q}, peers_{std::move(peers)} {}

  const heddle::queue& queue() const { return q_; }
  std::size_t size(std::size_t on_cpu, std::size_t on_gpu) const;

  // Inputs, each with a seed of its own. They live as long as the trial.
  heddle::view<const float> random_floats(std::size_t count);   ///< in [0, 1)
  heddle::view<const float> small_integers(std::size_t count);  ///< from -2 to 2
  heddle::view<const unsigned> random_words(std::size_t count);

  /// Results agree if no element differs by more than `tolerance` times the largest.
  heddle::view<float> float_result(std::size_t count, float tolerance);
  /// Results agree if they are equal after `tidy`.
  heddle::view<unsigned> word_result(std::size_t count, tidier tidy = {});
  /// For a result of another kind: `agrees` comes after a call, and says whether that was right.
  void judge_by(std::function<bool()> agrees) { agrees_ = std::move(agrees); }
  void zero_result_before_each_call() { accumulates_ = true; }

  /// Enters `call`, which waits for its own work.
  void enter(std::string name, std::function<void()> call) { entrants_.emplace_back(std::move(name), std::move(call)); }

  /// Enters each peer that has `function`.
  template <class Function, class... Args>
  void peers(Function peer::* function, Args... args) {
    for (const peer* p : peers_) {
      if (p->*function) enter(p->name, [=] { (p->*function)(args...); });
    }
  }

  template <class Kernel, class... Args>
  void flat(std::size_t items, Kernel kernel, Args... args) {
    enter("flat", [=, q = q_] { q.parallel_for(items, kernel, args...), q.wait(); });
  }

  /// Enters both cooperative forms, each with the `fixed` group size and with the same size given at run time.
  template <class Count, class Fixed, class Item, class Group, class... Args>
  void forms(Count groups, Fixed size, Item item, Group group, Args... args) {
    const heddle::grid<Fixed> fixed{groups, size};
    const heddle::grid<heddle::range<Fixed::dimensions>> run_time{groups, size};
    enter("group", [=, q = q_] { q.parallel_for_work_group(fixed, group, args...), q.wait(); });
    enter("group_rt", [=, q = q_] { q.parallel_for_work_group(run_time, group, args...), q.wait(); });
    enter("item", [=, q = q_] { q.parallel_for(fixed, item, args...), q.wait(); });
    enter("item_rt", [=, q = q_] { q.parallel_for(run_time, item, args...), q.wait(); });
  }

  void race(contest& c);

private:
  /// Each element is `make(a random word)`.
  template <class T, class Make>
  heddle::view<const T> random_input(std::size_t count, std::vector<heddle::buffer<T>>& among, Make make);
  void fill_result(int value);
  bool result_agrees();

  heddle::queue q_;
  std::vector<const peer*> peers_;
  std::vector<std::pair<std::string, std::function<void()>>> entrants_;
  std::vector<heddle::buffer<float>> float_inputs_;
  std::vector<heddle::buffer<unsigned>> word_inputs_;
  unsigned seed_ = 0;

  heddle::buffer<float> floats_;
  heddle::buffer<unsigned> words_;
  heddle::buffer<float> expected_floats_;
  heddle::buffer<unsigned> expected_words_;
  float tolerance_ = 0;
  tidier tidy_;
  std::function<bool()> agrees_;
  bool accumulates_ = false;
};

/// A variable of this type adds a workload to the program. `set_up` makes its data and enters the entrants.
struct workload {
  workload(const char* name, void (*set_up)(trial&), std::string only_backend = {});
};

}  // namespace bench
