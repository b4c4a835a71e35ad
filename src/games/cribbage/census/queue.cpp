// A block is a tree that branches 16 ways. One vector comparison finds a rank's branch, and its
// mask also takes the member out of the node's counts. So nobody moves, and nothing branches. Many
// ranks go down a level together, which lets the processor work on several at once.
#include "games/cribbage/census/queue.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/census/queue.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Takes each member from its node and rank in this level to those in the next.
void descend_queue(QueueNode* level, std::span<int64_t> nodes, int16_t* ranks) {
  const hn::CappedTag<int16_t, 16> d;
  for (size_t member = 0; member < nodes.size(); ++member) {
    const int64_t node = nodes[member];
    int16_t* const before = level[node].before.data();
    const auto rank = hn::Set(d, ranks[member]);
    int64_t child = 15;
    for (size_t i = 0; i < 16; i += hn::Lanes(d)) {
      const auto counts = hn::Load(d, before + i);
      const auto is_later = hn::Lt(rank, counts);
      child -= static_cast<int64_t>(hn::CountTrue(d, is_later));
      hn::Store(hn::Add(counts, hn::VecFromMask(d, is_later)), d, before + i);
    }
    nodes[member] = 16 * node + child;
    ranks[member] = ShrinkingQueue::kept_rank(ranks[member] - before[child]);
  }
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(descend_queue);

// The last node of a level counts members past the end too, whom no rank reaches.
ShrinkingQueue::ShrinkingQueue(int64_t size, int64_t block_size)
    : leaves_(divide_up(size, 16), 0xfedc'ba98'7654'3210U) {
  for (int64_t group = block_size / 16; group >= 16; group /= 16) {
    QueueNode full;
    for (int i = 0; i < 16; ++i) full.before[i] = static_cast<int16_t>(i * group + INT16_MIN);
    levels_.emplace_back(divide_up(size, 16 * group), full);
  }
}

void ShrinkingQueue::remove(std::span<int64_t> blocks, int16_t* ranks) {
  for (std::vector<QueueNode>& level : levels_) {
    HWY_DYNAMIC_DISPATCH(descend_queue)(level.data(), blocks, ranks);
  }
  for (size_t member = 0; member < blocks.size(); ++member) {
    uint64_t& leaf = leaves_[blocks[member]];
    const int shift = 4 * (ranks[member] & 15);
    const uint64_t from_there = leaf >> shift;
    leaf ^= (from_there ^ from_there >> 4) << shift;
    blocks[member] = 16 * blocks[member] + static_cast<int64_t>(from_there & 15);
  }
}

}  // namespace parlour::cribbage
#endif
