#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace parlour {

// The processes that share a run: by default, this one alone. All of them must make the same calls,
// in the same order, from their main threads.
class Team {
 public:
  virtual ~Team() = default;

  int rank = 0;
  int size = 1;
  int ranks_on_node = 1;
  double processor_share = 1;  // of the processors that it may use, the share that is its own

  bool leads() const { return rank == 0; }

  // Element by element, over all ranks.
  virtual std::vector<double> sum(std::vector<double> values) { return values; }
  virtual std::string broadcast(std::string bytes, int /*from_rank*/) { return bytes; }

  // Replaces each number by its sum over all ranks, in one exchange.
  void add_up(std::initializer_list<std::span<double>> lists);

  // If `step` throws on any rank, every rank throws the first such rank's exception.
  void together(const std::function<void()>& step);
};

}  // namespace parlour
