// The search keeps only counts, and the list is made from them at the end. Write a row's total as
// m^k * q, where m does not divide q. A census finds the survivors x of q, in far less time than
// the search took to find q. The survivors of the row are then p * q + x, for each p that has k
// digits in base m which are all 0 or m - 1: those digits are the winners of the k games that lead
// to x. Counting through p and then x gives them in order, so nothing large is ever sorted or held,
// and each chunk of the list can be made by itself.
#include "games/cribbage/survivors/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <mutex>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "core/parallel.hpp"
#include "games/cribbage/census/whole.hpp"

namespace parlour::cribbage {
namespace {

constexpr std::array<std::string_view, 5> start_columns{"start_multiplier", "start_total",
                                                        "start_a", "start_games", "start_period"};
using ListedStart = std::array<int64_t, start_columns.size()>;

using StartColumns = std::array<std::vector<int64_t>, start_columns.size()>;

struct SurvivingHolding {
  int64_t a;
  int64_t period;
};

// In order, for a total that the multiplier does not divide. Those of 1 are the cleared states.
std::vector<SurvivingHolding> coprime_survivors(int64_t multiplier, int64_t total) {
  if (total == 1) return {{0, 0}, {1, 0}};
  std::vector<SurvivingHolding> found;
  std::mutex adding;
  const WholeCensus census(multiplier, total);
  for_each_in_parallel(census.parts(), [&](int64_t part) {
    std::vector<SurvivingHolding> of_part;
    census.run(part, never_stop, false, [&](int64_t a, int64_t period) {
      if (std::gcd(a, total) != 1) return;
      of_part.push_back({a, period});
      of_part.push_back({total - a, period});
    });
    const std::lock_guard lock(adding);
    found.insert(found.end(), of_part.begin(), of_part.end());
  });
  std::ranges::sort(found, {}, &SurvivingHolding::a);
  return found;
}

// The survivors of one row of the table.
class RowOfStarts {
 public:
  RowOfStarts(int64_t multiplier, int64_t total) : m_(multiplier), total_(total), rest_(total) {
    for (; rest_ % m_ == 0; rest_ /= m_) ++games_;
    // One of the two games that lead to a survivor starts from the same cycle, and so reduces.
    for (const SurvivingHolding& end : coprime_survivors(m_, rest_)) {
      if (games_ == 0 || end.a % m_ != 0) ends_[0].push_back(end);
      if (games_ > 0 && (end.a - rest_) % m_ != 0) ends_[1].push_back(end);
    }
  }

  int64_t size() const {
    return games_ == 0 ? of_both_winners() : of_both_winners() << (games_ - 1);
  }

  void append(Range places, StartColumns& columns) const {
    int64_t winners = places.begin / of_both_winners() * 2;
    int64_t place = winners / 2 * of_both_winners();
    for (; place < places.end; place += std::ssize(ends_[winners++ & 1])) {
      int64_t digits = 0;
      for (int game = games_; game-- > 0;) digits = digits * m_ + (winners >> game & 1) * (m_ - 1);
      const std::vector<SurvivingHolding>& ends = ends_[winners & 1];
      const int64_t end = std::min(std::ssize(ends), places.end - place);
      for (int64_t i = std::max<int64_t>(places.begin - place, 0); i < end; ++i) {
        const ListedStart start{m_, total_, digits * rest_ + ends[i].a, games_, ends[i].period};
        for (size_t column = 0; column < start.size(); ++column)
          columns[column].push_back(start[column]);
      }
    }
  }

 private:
  int64_t of_both_winners() const { return std::ssize(ends_[0]) + std::ssize(ends_[1]); }

  int64_t m_;
  int64_t total_;
  int64_t rest_;
  int games_ = 0;
  std::array<std::vector<SurvivingHolding>, 2> ends_;  // by the winner of the last of those games
};

// A row is found by the first chunk that needs it, and let go after the last.
struct SharedRow {
  std::mutex finding;
  std::shared_ptr<const RowOfStarts> starts;
  int64_t starts_taken = 0;
};

std::shared_ptr<const RowOfStarts> take_from(SharedRow& shared, int64_t count,
                                             const SurvivorTable& table, int64_t row) {
  const std::lock_guard lock(shared.finding);
  if (!shared.starts)
    shared.starts = std::make_shared<RowOfStarts>(table.multiplier[row], table.total[row]);
  if (shared.starts->size() != table.cleared[row] + table.cycle[row]) {
    throw std::logic_error(
        fmt::format("the list and the count of survivors differ at total {}", table.total[row]));
  }
  shared.starts_taken += count;
  return shared.starts_taken < shared.starts->size() ? shared.starts : std::move(shared.starts);
}

}  // namespace

void list_survivors(const SurvivorTable& table, Output& output) {
  std::vector<int64_t> firsts = table.starts();
  if (firsts.empty()) return;
  output.put("starts", 0, std::span(firsts));
  firsts.insert(firsts.begin(), 0);
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());

  std::vector<SharedRow> rows(table.total.size());
  const Tiling chunks({firsts.back()}, Plan::usual_chunk_size);
  for_each_in_parallel(chunks.count(), [&](int64_t chunk) {
    const Range wanted = chunks.range(chunk);
    const int64_t first_row = std::ranges::upper_bound(firsts, wanted.begin) - firsts.begin() - 1;
    const int64_t end_row = std::ranges::lower_bound(firsts, wanted.end) - firsts.begin();
    std::vector<StartColumns> of_rows(end_row - first_row);
    for_each_in_parallel(end_row - first_row, [&](int64_t i) {
      const int64_t row = first_row + i;
      const Range places{std::max(wanted.begin, firsts[row]) - firsts[row],
                         std::min(wanted.end, firsts[row + 1]) - firsts[row]};
      take_from(rows[row], places.size(), table, row)->append(places, of_rows[i]);
    });
    for_each_in_parallel(std::ssize(start_columns), [&](int64_t column) {
      std::vector<int64_t> values;
      for (const StartColumns& of_row : of_rows)
        values.insert(values.end(), of_row[column].begin(), of_row[column].end());
      output.put(start_columns[column], wanted.begin, values);
    });
  });
}

ListingSize::ListingSize(int64_t multiplier, int64_t max_total) {
  if (multiplier > max_total) return;
  // A total with n digits has up to 2^n survivors. The factors are fits to the lists themselves.
  const double digits = std::log(max_total) / std::log(multiplier);
  starts = (multiplier == 3 ? 3 : 2.5) * digits * std::exp2(digits);
  seconds = 2e-7 * starts;
  memory_bytes = 16e6 + 4 * sizeof(SurvivingHolding) * std::exp2(digits);
  file_bytes = starts * (0.5 + std::log2(max_total) / 30);
}

void audit_listing(const SurvivorTable& table, Audit& audit) {
  std::vector<int64_t> ends = table.starts();
  if (!ends.empty() && audit.stored.wholes("starts", {0, std::ssize(ends)}) != ends) {
    audit.report_wrong("starts", "some row is not the sum of cleared and cycle");
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  const int64_t size = audit.stored.size("start_a");
  if (size != (ends.empty() ? 0 : ends.back())) {
    return audit.report_wrong("start_a", "its length is not the number of survivors in the table");
  }

  for (const int64_t at : audit.pick_among(size, audit.samples)) {
    const int64_t row = std::ranges::upper_bound(ends, at) - ends.begin();
    const int64_t m = table.multiplier[row];
    const int64_t total = table.total[row];
    const int64_t a = audit.stored.whole("start_a", at);
    const std::string item = fmt::format("start {}", at);
    const bool is_first = at == 0 || std::ranges::binary_search(ends, at);
    const int64_t before = is_first ? 0 : audit.stored.whole("start_a", at - 1);
    const bool is_in_place = m >= 3 && a > before && a > 0 && a < total && std::gcd(a, total) == 1;
    const Fate fate = is_in_place ? play(a, total - a, {{m}}) : Fate{Outcome::bust};
    if (fate.outcome == Outcome::bust) {
      audit.report_wrong("start_a", fmt::format("{} has {}, which is not the next survivor of {}",
                                                item, a, total));
      continue;
    }
    const ListedStart played{m, total, a, fate.games, fate.period};
    for (size_t i = 0; i < played.size(); ++i) {
      audit.expect_equal(start_columns[i], item, audit.stored.whole(start_columns[i], at),
                         played[i]);
    }
  }
}

}  // namespace parlour::cribbage
