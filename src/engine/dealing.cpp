#include "engine/dealing.hpp"

#include <algorithm>
#include <utility>

namespace parlour {
namespace {

constexpr int64_t rounds_ahead = 3;
// The ranks wait while the lead steps over saved blocks, so it takes a long stretch in parts.
constexpr int64_t most_steps_a_round = int64_t{1} << 24;

int64_t blocks_in(const std::deque<Hand>& hands) {
  int64_t blocks = 0;
  for (const Hand& hand : hands) blocks += hand.blocks;
  return blocks;
}

// What one gets who asks for `own`, where all ask for `asked` and there is `supply`. It is rounded
// up, so that few blocks are not left undealt.
int64_t fair_share(int64_t own, int64_t asked, int64_t supply) {
  if (asked <= supply || own == 0) return own;
  return static_cast<int64_t>((int128_t{own} * supply + asked - 1) / asked);
}

}  // namespace

Dealer::Dealer(int64_t turns, IsWanted is_wanted) : is_wanted_(std::move(is_wanted)) {
  if (turns > 0) pool_.push_back({{0, turns}, turns});
}

Hand Dealer::take(int64_t blocks, int64_t& steps_left) {
  if (pool_.empty()) return {};
  Hand& rest = pool_.front();
  Hand hand;
  for (; hand.blocks < blocks && rest.turns.size() > 0 && steps_left > 0; --steps_left) {
    const int64_t turn = rest.turns.begin++;
    if (!is_wanted_(turn)) continue;
    if (hand.blocks++ == 0) hand.turns.begin = turn;
    hand.turns.end = turn + 1;
  }
  rest.blocks = std::min(rest.blocks - hand.blocks, rest.turns.size());
  if (rest.blocks == 0) pool_.pop_front();
  return hand;
}

std::vector<Deal> Dealer::deal(std::span<const Request> requests) {
  // A rank on its own has nobody to share with.
  if (requests.size() == 1) return {{pool_.empty() ? Hand() : pool_.front(), Deal::over}};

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
      deals[rank].hand = take(blocks, steps_left);
      all.blocks_held += deals[rank].hand.blocks;
      goes_without |= deals[rank].hand.blocks < request.idle_threads;
    }
  }

  Deal::Supply left = Deal::enough;
  if (pool_.empty() && goes_without) left = Deal::short_of_work;
  if (pool_.empty() && all.blocks_held == 0) left = Deal::over;
  for (Deal& deal : deals) deal.supply = left;
  return deals;
}

Request Stock::request(int64_t threads, int64_t free_threads) {
  Request request;
  request.idle_threads = std::max<int64_t>(0, free_threads - blocks_in(hands_));
  if (supply_ == Deal::short_of_work && !hands_.empty() && free_threads == 0) {
    request.returned = hands_.back();
    hands_.pop_back();
  }
  request.blocks_held = blocks_in(hands_);
  const int64_t stock_wanted =
      std::max(threads, rounds_ahead * std::exchange(begun_this_round_, 0));
  request.blocks_ahead = std::max<int64_t>(0, stock_wanted - request.blocks_held);
  return request;
}

void Stock::receive(const Deal& deal) {
  if (deal.hand.blocks > 0) hands_.push_back(deal.hand);
  supply_ = deal.supply;
}

std::optional<int64_t> Stock::next_turn() {
  for (; !hands_.empty(); hands_.pop_front()) {
    for (Range& turns = hands_.front().turns; turns.size() > 0; ++turns.begin) {
      if (is_wanted_(turns.begin)) return turns.begin;
    }
  }
  return std::nullopt;
}

void Stock::begin_next_turn() {
  ++begun_this_round_;
  ++hands_.front().turns.begin;
  if (--hands_.front().blocks == 0) hands_.pop_front();
}

}  // namespace parlour
