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

// A path is a node's number, above 16 bits for a rank within it. Each goes on to that node's child.
void descend_queue(QueueNode* nodes, std::span<int64_t> paths) {
  const hn::CappedTag<int16_t, 16> d;
  for (int64_t& path : paths) {
    int16_t* const before = nodes[path >> 16].before.data();
    const auto rank = static_cast<int16_t>(path ^ INT16_MIN);
    int64_t child = 15;
    for (size_t i = 0; i < 16; i += hn::Lanes(d)) {
      const auto counts = hn::Load(d, before + i);
      const auto is_later = hn::Lt(hn::Set(d, rank), counts);
      child -= static_cast<int64_t>(hn::CountTrue(d, is_later));
      hn::Store(hn::Add(counts, hn::VecFromMask(d, is_later)), d, before + i);
    }
    path = (path >> 16 << 20) + (child << 16) + (rank - before[child]);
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

void ShrinkingQueue::remove(std::span<int64_t> members) {
  for (std::vector<QueueNode>& level : levels_) {
    HWY_DYNAMIC_DISPATCH(descend_queue)(level.data(), members);
  }
  for (int64_t& path : members) {
    uint64_t& leaf = leaves_[path >> 16];
    const int64_t shift = 4 * (path & 15);
    const uint64_t from_there = ~uint64_t{0} << shift;
    path = 16 * (path >> 16) + static_cast<int64_t>(leaf >> shift & 15);
    leaf ^= (leaf ^ leaf >> 4) & from_there;
  }
}

}  // namespace parlour::cribbage
#endif
