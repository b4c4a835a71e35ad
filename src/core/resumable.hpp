// How a long block lets itself be saved part way.
//
// A block that was stopped begins again from its first line. Its short pieces are simply done
// again, and what they put a second time is passed over. A long piece that had ended gives its
// `remembered` result at once, and the one that was under way gets back its state as a `Resumable`.
// So only the long loops need know of checkpoints. The engine decides when to save, and how.
//
// A piece is known by a key: its kind, and all the numbers that its outcome depends on. A change to
// what a piece saves must raise checkpoint_version.
#pragma once

#include <initializer_list>
#include <string>

#include "core/poll.hpp"
#include "core/state.hpp"
#include "core/stopwatch.hpp"

namespace parlour {

inline constexpr int64_t checkpoint_version = 2;

class PieceKey {
 public:
  PieceKey(std::string_view kind, std::initializer_list<int64_t> numbers,
           std::span<const int64_t> more_numbers = {})
      : kind_(kind), numbers_(numbers), more_numbers_(more_numbers) {}

  // The key itself holds only views, and costs nothing where no checkpoint is kept.
  uint64_t hash() const;

 private:
  std::string_view kind_;
  std::span<const int64_t> numbers_;
  std::span<const int64_t> more_numbers_;
};

// The engine's side. Only the const functions may be called by a thread that helps with the block.
class Keeper {
 public:
  virtual ~Keeper() = default;

  // Of a finished piece. recall() loads it, if it is known.
  virtual bool recall(const PieceKey& key, const VisitState& result) = 0;
  virtual void remember(const PieceKey& key, const VisitState& result) = 0;

  // Of the one piece that is under way. begin() loads it, if it was saved.
  virtual bool begin(const PieceKey& key, const VisitState& state) = 0;
  virtual void end() = 0;
  virtual bool is_under_way() const = 0;

  virtual bool is_due() const = 0;
  // Saves if that is due, and may then throw to end the work.
  virtual void offer_to_save() = 0;
  // A poll lets a stop wait for the next safe point. This is for work that may never reach one.
  virtual void give_up_if_stopped() const {}
};

// A long piece of work, for as long as this lasts. One that lies within another is not saved.
class Resumable {
 public:
  // For work that is never saved.
  Resumable() = default;
  // Loads the state, if a checkpoint has it.
  Resumable(const Poll& poll, const PieceKey& key, VisitState state);
  Resumable(const Resumable&) = delete;
  Resumable& operator=(const Resumable&) = delete;
  ~Resumable();

  bool was_loaded() const { return was_loaded_; }

  // The state is whole now. It should come at least every second or so.
  void safe_point() const {
    if (keeper_ != nullptr) keeper_->offer_to_save();
  }

  // Calls work(next) to work(count - 1) on all idle threads, with safe points between them, and
  // polls. `next` is part of the state, and is 0 again at the end.
  void for_each(int64_t& next, int64_t count, const Poll& poll,
                const std::function<void(int64_t)>& work) const;

 private:
  VisitState state_;
  Keeper* keeper_ = nullptr;
  bool was_loaded_ = false;
};

// What work() returns, which a checkpoint keeps if it took long.
template <class Work>
auto remembered(const Poll& poll, const PieceKey& key, const Work& work) {
  constexpr double seconds_worth_remembering = 0.002;
  Keeper* const keeper = poll.keeper();
  if (keeper == nullptr || keeper->is_under_way()) return work();
  decltype(work()) result{};
  const VisitState visit = [&](State& state) { state(result); };
  if (keeper->recall(key, visit)) return result;
  const Stopwatch time(CLOCK_MONOTONIC_COARSE);  // which is much quicker to read
  result = work();
  if (time.seconds() > seconds_worth_remembering) keeper->remember(key, visit);
  return result;
}

}  // namespace parlour
