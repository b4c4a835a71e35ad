// The search keeps only counts, and the list is made from them at the end. Write a row's total as
// m^k * q, where m does not divide q. A census finds the survivors x of q, in far less time than
// the search took to find q. The survivors of the row are then p * q + x, for each p that has k
// digits in base m which are all 0 or m - 1: those digits are the winners of the k games that lead
// to x. Counting through p and then x gives them in order, so nothing large is ever sorted or held.
#include "games/cribbage/survivors/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include "games/cribbage/census/whole.hpp"

namespace parlour::cribbage {
namespace {

constexpr std::array<std::string_view, 5> start_columns{"start_multiplier", "start_total",
                                                        "start_a", "start_games", "start_period"};
using ListedStart = std::array<int64_t, start_columns.size()>;

class StartStream {
 public:
  explicit StartStream(Output& output) : output_(output) {}

  void add(const ListedStart& start) {
    for (size_t i = 0; i < start.size(); ++i) columns_[i].push_back(start[i]);
    if (std::ssize(columns_[0]) == Plan::usual_chunk_size) flush();
  }
  int64_t size() const { return flushed_ + std::ssize(columns_[0]); }

  void flush() {
    if (columns_[0].empty()) return;
    const int64_t first = std::exchange(flushed_, size());
    for (size_t i = 0; i < columns_.size(); ++i) {
      output_.put(start_columns[i], first, std::span<const int64_t>(columns_[i]));
      columns_[i].clear();
    }
  }

 private:
  Output& output_;
  std::array<std::vector<int64_t>, start_columns.size()> columns_;
  int64_t flushed_ = 0;
};

struct SurvivingHolding {
  int64_t a;
  int64_t period;
};

// In order, for a total that the multiplier does not divide. Those of 1 are the cleared states.
std::vector<SurvivingHolding> coprime_survivors(int64_t multiplier, int64_t total) {
  if (total == 1) return {{0, 0}, {1, 0}};
  std::vector<SurvivingHolding> found;
  const WholeCensus census(multiplier, total);
  for (int64_t part = 0; part < census.parts(); ++part) {
    census.run(part, never_stop, false, [&](int64_t a, int64_t period) {
      if (std::gcd(a, total) != 1) return;
      found.push_back({a, period});
      found.push_back({total - a, period});
    });
  }
  std::ranges::sort(found, {}, &SurvivingHolding::a);
  return found;
}

void list_total(int64_t m, int64_t total, StartStream& stream) {
  int games = 0;
  int64_t rest = total;
  for (; rest % m == 0; rest /= m) ++games;
  const std::vector<SurvivingHolding> ends = coprime_survivors(m, rest);

  for (int64_t winners = 0; winners < int64_t{1} << games; ++winners) {
    int64_t digits = 0;
    for (int game = games; game-- > 0;) digits = digits * m + (winners >> game & 1) * (m - 1);
    for (const auto& [end, period] : ends) {
      const int64_t a = digits * rest + end;
      // One of the two games that lead to a survivor starts from the same cycle, and so reduces.
      if (games == 0 || a % m != 0) stream.add({m, total, a, games, period});
    }
  }
}

}  // namespace

void list_survivors(const SurvivorTable& table, Output& output) {
  const std::vector<int64_t> starts = table.starts();
  if (starts.empty()) return;
  output.put("starts", 0, std::span(starts));
  StartStream stream(output);
  for (size_t row = 0; row < starts.size(); ++row) {
    const int64_t expected = stream.size() + starts[row];
    list_total(table.multiplier[row], table.total[row], stream);
    if (stream.size() == expected) continue;
    throw std::logic_error(
        fmt::format("the list and the count of survivors differ at total {}", table.total[row]));
  }
  stream.flush();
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
