// A total is checked exactly where the literal rules can play all its starts in a moment. For a
// larger total, the hardest start and some others are solved one by one, by a search that shares
// nothing with those of the study.
#include "games/cribbage/pouring/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "games/cribbage/pouring/cut.hpp"
#include "games/cribbage/pouring/one_start.hpp"
#include "games/cribbage/pouring/parameters.hpp"

namespace parlour::cribbage {
namespace {

constexpr double most_starts_to_pour = 3000;
constexpr SolveLimits hardest_start_limits{.tries = 20'000'000, .states = 30'000};
constexpr SolveLimits sample_start_limits{.tries = 200'000, .states = 500};

void list_starts(Purses& start, int64_t players, int64_t rest, std::vector<Purses>& starts) {
  if (players == 0) return starts.push_back(start);
  const int64_t least = start.empty() ? 1 : start.back();
  for (int64_t amount = players == 1 ? rest : least; amount * players <= rest; ++amount) {
    start.push_back(amount);
    list_starts(start, players - 1, rest - amount, starts);
    start.pop_back();
  }
}

// Checks the stored values of one point.
class PouringCheck {
 public:
  PouringCheck(const Sweep& sweep, int64_t point, Audit& audit)
      : sweep_(sweep),
        audit_(audit),
        searched_(pouring_total_at(sweep, point)),
        min_games_(sweep.setting(keys::min_games)),
        item_(sweep.point_text(point)),
        most_games_(audit.stored.whole("most_games", point)),
        hardest_(audit.stored.text("hardest_start", point)) {
    if (sweep.stores("never")) never_ = audit.stored.whole("never", point);
    if (!sweep.stores("games_histogram")) return;
    const int64_t length = audit.stored.size("games_histogram") / sweep.points();
    histogram_ = audit.stored.wholes("games_histogram", {point * length, (point + 1) * length});
  }

  bool is_small() const {
    return rough_starts(searched_.players, searched_.total) <= most_starts_to_pour;
  }

  void check_every_start() {
    PouringCensus poured = pour_every_start(searched_);
    if (poured.most_games() < min_games_) poured.hardest.clear();
    audit_.expect_equal("most_games", item_, most_games_, poured.most_games());
    if (hardest_ != amounts_text(poured.hardest)) {
      report("hardest_start", fmt::format("has \"{}\", but the rules give \"{}\"", hardest_,
                                          amounts_text(poured.hardest)));
    }
    if (sweep_.stores("never")) audit_.expect_equal("never", item_, never_, poured.never);
    poured.histogram.resize(histogram_.size());
    for (size_t games = 0; games < histogram_.size(); ++games) {
      audit_.expect_equal("games_histogram", fmt::format("{} game={}", item_, games),
                          histogram_[games], poured.histogram[games]);
    }
  }

  void check_hardest_start() {
    if (most_games_ == -1 && hardest_.empty()) return;
    const Purses start = amounts_in(hardest_);
    if (std::ssize(start) != searched_.players || !std::ranges::is_sorted(start) ||
        start.front() < 1 || start.back() > searched_.total ||
        std::reduce(start.begin(), start.end()) != searched_.total) {
      return report("hardest_start", fmt::format("has \"{}\", which is not its start", hardest_));
    }
    const Solution solution = solve_start(start, searched_.multiplier, hardest_start_limits);
    if (solution.verdict == Solution::found && solution.games == most_games_) return;
    if (solution.verdict == Solution::past_limit && solution.games < most_games_) return;
    report("most_games", fmt::format("has {}, which {} does not need", most_games_, hardest_));
  }

  void check_sample_start() {
    // The gaps between distinct cuts of the total.
    std::set<int64_t> cuts{searched_.total};
    while (std::ssize(cuts) < searched_.players) cuts.insert(1 + audit_.pick(searched_.total));
    Purses start(cuts.size());
    std::adjacent_difference(cuts.begin(), cuts.end(), start.begin());
    std::ranges::sort(start);

    const Solution solution = solve_start(start, searched_.multiplier, sample_start_limits);
    const std::string too_low = "is too low for the start " + amounts_text(start);
    if (solution.verdict == Solution::impossible && sweep_.stores("never") && never_ <= 0) {
      report("never", too_low);
    }
    if (solution.verdict != Solution::found || solution.games < min_games_) return;
    if (solution.games > most_games_) return report("most_games", too_low);
    if (solution.games < std::ssize(histogram_) && histogram_[solution.games] <= 0) {
      report("games_histogram", too_low);
    }
  }

  void check_number_of_starts() {
    const bool all_clear = searched_.multiplier == 2 && searched_.players > 2;
    if (all_clear && sweep_.stores("never")) audit_.expect_equal("never", item_, never_, 0);
    if (histogram_.empty() || !(all_clear || sweep_.stores("never"))) return;
    const StartNumbers numbers(static_cast<int>(searched_.players),
                               static_cast<uint32_t>(searched_.total));
    audit_.expect_equal("games_histogram", item_ + ", summed with never,",
                        std::reduce(histogram_.begin(), histogram_.end(), never_), numbers.size());
  }

 private:
  void report(std::string_view dataset, const std::string& what) {
    audit_.report_wrong(dataset, item_ + " " + what);
  }

  const Sweep& sweep_;
  Audit& audit_;
  PouringTotal searched_;
  int64_t min_games_;
  std::string item_;
  int64_t most_games_;
  std::string hardest_;
  int64_t never_ = 0;
  std::vector<int64_t> histogram_;  // empty unless it is stored
};

}  // namespace

PouringCensus pour_every_start(const PouringTotal& searched) {
  Purses beginning;
  std::vector<Purses> unsettled;
  list_starts(beginning, searched.players, searched.total, unsettled);

  PouringCensus census;
  std::set<Purses> settled;
  const auto is_settled = [&](Purses state) {
    std::ranges::sort(state);
    return someone_is_cleared(state) || settled.contains(state);
  };
  while (true) {
    std::vector<Purses> newest;
    std::vector<Purses> others;
    for (const Purses& start : unsettled) {
      const std::vector<Purses> next = after_each_game(start, searched.multiplier);
      (std::ranges::any_of(next, is_settled) ? newest : others).push_back(start);
    }
    if (newest.empty()) break;
    census.histogram.push_back(std::ssize(newest));
    census.hardest = newest.front();
    settled.insert(newest.begin(), newest.end());
    unsettled = std::move(others);
  }
  census.never = std::ssize(unsettled);
  return census;
}

std::string audit_pouring(const Sweep& sweep, Audit& audit) {
  const int64_t samples = std::min(audit.samples, sweep.points());
  const int64_t exact = audit.sum_over_picks(sweep.points(), [&](int64_t point, Audit& own) {
    PouringCheck check(sweep, point, own);
    if (check.is_small()) {
      check.check_every_start();
      return 1;
    }
    check.check_hardest_start();
    check.check_number_of_starts();
    for (int start = 0; start < 50; ++start) check.check_sample_start();
    return 0;
  });
  return fmt::format(
      "{} totals with every start played by the literal rules, and {} larger ones with the hardest "
      "start and sample starts searched one by one",
      exact, samples - exact);
}

}  // namespace parlour::cribbage
