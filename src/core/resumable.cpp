#include "core/resumable.hpp"

#include <xxhash.h>

#include <atomic>

#include "core/parallel.hpp"

namespace parlour {

uint64_t PieceKey::hash() const {
  uint64_t hash = XXH3_64bits(kind_.data(), kind_.size());
  for (const std::span<const int64_t> some : {numbers_, more_numbers_})
    hash = XXH3_64bits_withSeed(some.data(), some.size_bytes(), hash);
  return hash;
}

Resumable::Resumable(const Poll& poll, const PieceKey& key, VisitState state)
    : state_(std::move(state)) {
  Keeper* const keeper = poll.keeper();
  if (keeper == nullptr || keeper->is_under_way()) return;
  was_loaded_ = keeper->begin(key, state_);
  keeper_ = keeper;
}

Resumable::~Resumable() {
  if (keeper_ != nullptr) keeper_->end();
}

// When a checkpoint is due no more items are begun, so those that are done have no gaps.
void Resumable::for_each(int64_t& next, int64_t count, const Poll& poll,
                         const std::function<void(int64_t)>& work) const {
  constexpr int64_t most_in_a_round = 1 << 16;
  while (next < count) {
    std::atomic<int64_t> taken = next;
    for_each_in_parallel(std::min(count - next, most_in_a_round), [&](int64_t turn) {
      if (turn > 0 && keeper_ != nullptr && keeper_->is_due()) return;
      const int64_t item = taken++;
      poll(static_cast<double>(item) / static_cast<double>(count));
      work(item);
    });
    next = taken;
    safe_point();
  }
  next = 0;
}

}  // namespace parlour
