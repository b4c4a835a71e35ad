#pragma once

#include <vector>

#include "core/errors.hpp"
#include "core/poll.hpp"

namespace parlour::testing {

// Keeps the shares that it is told. From the last poll that is wanted on, it throws a Failure.
class Watching : public Watcher {
 public:
  explicit Watching(int64_t most_polls = largest_int64) : most_polls_(most_polls) {}

  void poll(double share_done) override {
    shares.push_back(share_done);
    if (std::ssize(shares) >= most_polls_) throw Failure("stopped");
  }

  std::vector<double> shares;

 private:
  int64_t most_polls_;
};

}  // namespace parlour::testing
