#pragma once

#include <atomic>
#include <map>
#include <string>

#include "core/parallel.hpp"
#include "core/resumable.hpp"

namespace parlour::testing {

// Loops have so many threads while this lasts.
struct OnThreads {
  explicit OnThreads(int threads) { set_team_size(threads); }
  OnThreads(const OnThreads&) = delete;
  OnThreads& operator=(const OnThreads&) = delete;
  ~OnThreads() { set_team_size(1); }
};

// Saves work at every so many of its safe points, and then stops it.
class Stopping : public Watcher, public Keeper {
 public:
  explicit Stopping(int64_t safe_points_in_a_run) : in_a_run_(safe_points_in_a_run) {}

  // Begins work(poll) again and again, until it ends.
  template <class Work>
  auto run(const Work& work) {
    for (;; ++stops) {
      left_ = in_a_run_;
      try {
        return work(Poll(*this));
      } catch (const Stopped&) {
        continue;
      }
    }
  }

  int64_t stops = 0;

  void poll(double /*share_done*/) override {}
  Keeper* keeper() override { return this; }

  bool recall(const PieceKey& key, const VisitState& result) override {
    return load(finished_, key.hash(), result);
  }
  void remember(const PieceKey& key, const VisitState& result) override {
    finished_[key.hash()] = saved_text(result);
  }
  bool begin(const PieceKey& key, const VisitState& state) override {
    key_ = key.hash();
    state_ = &state;
    const bool is_loaded = load(under_way_, key_, state);
    if (is_loaded) under_way_.clear();
    return is_loaded;
  }
  void end() override { state_ = nullptr; }
  bool is_under_way() const override { return state_ != nullptr; }
  // So a loop has a safe point after every three items.
  bool is_due() const override { return ++times_asked_ > 2; }
  void offer_to_save() override {
    times_asked_ = 0;
    if (!under_way_.empty() || --left_ > 0) return;
    under_way_[key_] = saved_text(*state_);
    throw Stopped();
  }

 private:
  struct Stopped : std::exception {};
  using Pieces = std::map<uint64_t, std::string>;

  static bool load(const Pieces& pieces, uint64_t key, const VisitState& state) {
    if (!pieces.contains(key)) return false;
    load_text(pieces.at(key), state);
    return true;
  }

  int64_t in_a_run_;
  int64_t left_ = 0;
  mutable std::atomic<int64_t> times_asked_ = 0;
  Pieces finished_;
  Pieces under_way_;
  uint64_t key_ = 0;
  const VisitState* state_ = nullptr;
};

}  // namespace parlour::testing
