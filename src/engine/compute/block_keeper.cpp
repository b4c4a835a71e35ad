#include "engine/compute/block_keeper.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "core/parallel.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

// Most blocks that are in flight at a stop can finish in this time.
constexpr double grace_seconds = 1;
constexpr double most_seconds_to_a_safe_point = 10;
constexpr uint64_t no_piece = 0;

// Tests cannot wait for the usual time.
double least_wait() {
  static const char* const for_tests = std::getenv("PARLOUR_CHECKPOINT_SECONDS");
  return for_tests != nullptr ? std::strtod(for_tests, nullptr) : SaveTimes::usual_wait;
}

class Measuring : public State {
 public:
  double bytes = 0;

 private:
  void transfer(std::span<std::byte> some) override { bytes += static_cast<double>(some.size()); }
};

}  // namespace

BlockKeeper::BlockKeeper(CheckpointName name, BlockRun& run, JournalWriter& journal,
                         const Stop& stop, std::function<void()> on_save)
    : name_(name),
      run_(run),
      journal_(journal),
      stop_(stop),
      on_save_(std::move(on_save)),
      processor_seconds_at_start_(processor_seconds()),
      working_since_(Stopwatch::now()),
      times_(working_since_, least_wait()) {}

double BlockKeeper::processor_seconds_so_far() const {
  return processor_seconds() - processor_seconds_at_start_;
}

void BlockKeeper::visit_all_but_the_piece(State& state, uint64_t& piece) {
  double seconds = processor_seconds_so_far();
  state(seconds, run_, finished_, piece);
  processor_seconds_at_start_ = processor_seconds() - seconds;
}

void BlockKeeper::load(const Path& file) {
  visit_all_but_the_piece(waiting_.emplace(file, name_, journal_.identity()), waiting_key_);
  if (waiting_key_ != no_piece) return;
  waiting_->require_end();
  waiting_.reset();
}

bool BlockKeeper::recall(const PieceKey& key, const VisitState& result) {
  const auto found = finished_.empty() ? finished_.end() : finished_.find(key.hash());
  if (found == finished_.end()) return false;
  load_text(found->second, result);
  return true;
}

void BlockKeeper::remember(const PieceKey& key, const VisitState& result) {
  finished_[key.hash()] = saved_text(result);
  has_unsaved_pieces_ = true;
  offer_to_save();
}

bool BlockKeeper::begin(const PieceKey& key, const VisitState& state) {
  key_ = key.hash();
  const bool is_saved = waiting_ && key_ == waiting_key_;
  if (is_saved) {
    state(*waiting_);
    waiting_->require_end();
    waiting_.reset();
    working_since_ = Stopwatch::now();
  }
  state_ = &state;
  return is_saved;
}

void BlockKeeper::end() { state_ = nullptr; }

// A block that has only just begun, or has only just been loaded, has too little to save. One
// whose checkpoint is still waiting has less than that holds.
bool BlockKeeper::is_due() const {
  const double now = Stopwatch::now();
  if (now >= times_.next()) return !waiting_ || now - working_since_ > 60;
  return !waiting_ && now - working_since_ > grace_seconds && stop_.is_requested();
}

void BlockKeeper::offer_to_save() {
  if (!is_due()) return;
  if (!stop_.is_requested()) times_.allow_for(bytes_of_piece());
  if (!is_due()) return;
  save();
  stop_.poll();
}

double BlockKeeper::bytes_of_piece() const {
  Measuring measuring;
  if (is_under_way()) (*state_.load())(measuring);
  return measuring.bytes;
}

void BlockKeeper::give_up_if_stopped() const { stop_.poll(grace_seconds); }

void BlockKeeper::poll_stop() const {
  if (!stop_.is_requested()) return;
  stop_.poll(is_under_way() && !waiting_ ? most_seconds_to_a_safe_point : grace_seconds);
}

void BlockKeeper::save_finished_pieces() {
  if (has_unsaved_pieces_ && !waiting_) save();
}

// The work matters more than its checkpoint, so it goes on if that cannot be saved.
void BlockKeeper::save() {
  const Stopwatch cost;
  waiting_.reset();
  has_unsaved_pieces_ = false;
  try {
    journal_.sync_chunks();  // since the checkpoint says that they are saved
    save_checkpoint(journal_.folder(), name_, journal_.identity(), [&](State& state) {
      uint64_t piece = is_under_way() ? key_ : no_piece;
      visit_all_but_the_piece(state, piece);
      if (is_under_way()) (*state_.load())(state);
    });
    on_save_();
    log::debug(fmt::format("saved a checkpoint in {}", rough_time(cost.seconds())));
  } catch (const std::exception& fault) {
    log::warning(
        fmt::format("a long block cannot be saved part way, so a stop would lose its "
                    "work since it last was: {}",
                    cause_of(fault)));
  }
  times_.note_save(Stopwatch::now(), bytes_of_piece(), cost.seconds());
}

}  // namespace parlour
