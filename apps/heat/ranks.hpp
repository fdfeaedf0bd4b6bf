// All that heddle-heat asks of MPI.
#pragma once

#include <functional>
#include <heddle/host.hpp>
#include <span>
#include <string>
#include <vector>

namespace heat {

/// A rank's rows. The first ranks take one more than the rest, who may have none.
struct share {
  std::size_t first, count;
};

/// Holds MPI open. Every rank makes the same calls, except to `exchange` and `abort`.
class ranks {
public:
  /// What `together` throws, on every rank, after one of them has printed the cause.
  struct failure {
    int status;
  };

  ranks(int& argc, char**& argv);
  ranks(const ranks&) = delete;
  ranks& operator=(const ranks&) = delete;
  ~ranks();

  bool is_root() const { return own_ == 0; }
  share share_of(std::size_t rows) const { return share_of(rows, own_); }

  /// Runs `work`, which must not communicate. If it throws on any rank all of them fail, so that none is left waiting.
  void together(int failure_status, const std::function<void()>& work) const;

  /// Prints the exception being handled and ends every rank, for a failure that the others cannot be told of.
  [[noreturn]] void abort() const;

  /// Divides a node's cores and GPUs among its ranks. It must come before any other use of heddle.
  heddle::device claim_device() const;

  /// A `slab::exchange` among those that have a share of `rows`.
  void exchange(std::size_t rows, heddle::view<const double, 2> own, heddle::view<double, 2> beyond) const;

  // The root alone gets these results.
  std::vector<std::string> gather(std::string line) const;
  void gather(std::span<const double> own, std::size_t rows, std::size_t columns, std::span<double> whole) const;
  double maximum(double own) const;

private:
  share share_of(std::size_t rows, std::size_t rank) const;
  void print_exception(bool names_rank) const;

  int own_ = 0, count_ = 0;
};

}  // namespace heat
