// How ranks take work as they come free.
//
// Every rank can list a batch's blocks in the same order, so work is passed as a range of
// positions. Ten times a second each rank asks the lead for enough to last three more such rounds,
// judged by what it began in the last one. That is one small message each way for any blocks.
//
// No estimate of a block's cost is needed. A rank may be caught with too much, as when the blocks
// suddenly grow dear. So once any thread goes without, the ranks give back what they have not
// begun.
//
// Nothing here reads a clock or talks to MPI, so a test can play a thousand ranks.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/integers.hpp"

namespace parlour {

// False for a position whose block is saved already, or is another shard's.
using IsWanted = std::function<bool(int64_t position)>;

struct Assignment {
  Range positions;
  int64_t blocks = 0;  // at least as many as there are wanted positions
};

struct Request {
  int64_t idle_threads = 0;
  int64_t blocks_ahead = 0;
  int64_t blocks_held = 0;
  Assignment returned;
};

struct Deal {
  enum Supply : int64_t { enough, short_of_work, over };

  Assignment assignment;
  Supply supply = enough;
};

// The lead's side.
class Dealer {
 public:
  Dealer(int64_t positions, IsWanted is_wanted);

  // One for each rank.
  std::vector<Deal> deal(std::span<const Request> requests);

 private:
  Assignment take(int64_t blocks, int64_t& steps_left);

  IsWanted is_wanted_;
  std::deque<Assignment> pool_;
};

// A rank's side: the blocks that it has been dealt, and has not begun.
class Backlog {
 public:
  explicit Backlog(IsWanted is_wanted) : is_wanted_(std::move(is_wanted)) {}

  Request request(int64_t threads, int64_t free_threads);
  void receive(const Deal& deal);

  // Empty if it holds none.
  std::optional<int64_t> next_position();
  void begin_next_position();
  // Whether no more will be dealt.
  bool is_last() const { return supply_ == Deal::over; }

 private:
  IsWanted is_wanted_;
  std::deque<Assignment> assignments_;
  int64_t begun_this_round_ = 0;
  Deal::Supply supply_ = Deal::enough;
};

}  // namespace parlour
