#include "engine/compute/dealing.hpp"

#include <algorithm>
#include <utility>

namespace parlour {
namespace {

constexpr int64_t rounds_ahead = 3;
// The ranks wait while the lead steps over saved blocks, so it takes a long stretch in parts.
constexpr int64_t most_steps_a_round = int64_t{1} << 24;

int64_t blocks_in(const std::deque<Assignment>& assignments) {
  int64_t blocks = 0;
  for (const Assignment& assignment : assignments) blocks += assignment.blocks;
  return blocks;
}

// What one gets who asks for `own`, where all ask for `asked` and there is `supply`. It is rounded
// up, so that few blocks are not left undealt.
int64_t fair_share(int64_t own, int64_t asked, int64_t supply) {
  if (asked <= supply || own == 0) return own;
  return static_cast<int64_t>((int128_t{own} * supply + asked - 1) / asked);
}

}  // namespace

Dealer::Dealer(int64_t positions, IsWanted is_wanted) : is_wanted_(std::move(is_wanted)) {
  if (positions > 0) pool_.push_back({{0, positions}, positions});
}

Assignment Dealer::take(int64_t blocks, int64_t& steps_left) {
  if (pool_.empty()) return {};
  Assignment& rest = pool_.front();
  Assignment assignment;
  for (; assignment.blocks < blocks && rest.positions.size() > 0 && steps_left > 0; --steps_left) {
    const int64_t position = rest.positions.begin++;
    if (!is_wanted_(position)) continue;
    if (assignment.blocks++ == 0) assignment.positions.begin = position;
    assignment.positions.end = position + 1;
  }
  rest.blocks = std::min(rest.blocks - assignment.blocks, rest.positions.size());
  if (rest.blocks == 0) pool_.pop_front();
  return assignment;
}

std::vector<Deal> Dealer::deal(std::span<const Request> requests) {
  // A rank on its own has nobody to share with.
  if (requests.size() == 1) return {{pool_.empty() ? Assignment() : pool_.front(), Deal::over}};

  Request all;
  for (const Request& request : requests) {
    all.idle_threads += request.idle_threads;
    all.blocks_ahead += request.blocks_ahead;
    all.blocks_held += request.blocks_held;
    if (request.returned.blocks > 0) pool_.push_back(request.returned);
  }
  const int64_t supply = blocks_in(pool_);
  const int64_t spare = std::max<int64_t>(0, supply - all.idle_threads);

  std::vector<Deal> deals(requests.size());
  int64_t steps_left = most_steps_a_round;
  bool goes_without = false;
  for (const bool idle_ranks : {true, false}) {
    for (size_t rank = 0; rank < requests.size(); ++rank) {
      const Request& request = requests[rank];
      if ((request.idle_threads > 0) != idle_ranks) continue;
      const int64_t blocks = fair_share(request.idle_threads, all.idle_threads, supply) +
                             fair_share(request.blocks_ahead, all.blocks_ahead, spare);
      deals[rank].assignment = take(blocks, steps_left);
      all.blocks_held += deals[rank].assignment.blocks;
      goes_without |= deals[rank].assignment.blocks < request.idle_threads;
    }
  }

  Deal::Supply left = Deal::enough;
  if (pool_.empty() && goes_without) left = Deal::short_of_work;
  if (pool_.empty() && all.blocks_held == 0) left = Deal::over;
  for (Deal& deal : deals) deal.supply = left;
  return deals;
}

Request Backlog::request(int64_t threads, int64_t free_threads) {
  Request request;
  request.idle_threads = std::max<int64_t>(0, free_threads - blocks_in(assignments_));
  if (supply_ == Deal::short_of_work && !assignments_.empty() && free_threads == 0) {
    request.returned = assignments_.back();
    assignments_.pop_back();
  }
  request.blocks_held = blocks_in(assignments_);
  const int64_t backlog_wanted =
      std::max(threads, rounds_ahead * std::exchange(begun_this_round_, 0));
  request.blocks_ahead = std::max<int64_t>(0, backlog_wanted - request.blocks_held);
  return request;
}

void Backlog::receive(const Deal& deal) {
  if (deal.assignment.blocks > 0) assignments_.push_back(deal.assignment);
  supply_ = deal.supply;
}

std::optional<int64_t> Backlog::next_position() {
  for (; !assignments_.empty(); assignments_.pop_front()) {
    for (Range& positions = assignments_.front().positions; positions.size() > 0;
         ++positions.begin) {
      if (is_wanted_(positions.begin)) return positions.begin;
    }
  }
  return std::nullopt;
}

void Backlog::begin_next_position() {
  ++begun_this_round_;
  ++assignments_.front().positions.begin;
  if (--assignments_.front().blocks == 0) assignments_.pop_front();
}

}  // namespace parlour
