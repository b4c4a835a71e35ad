#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "study/sampled.hpp"
#include "user/plans.hpp"
#include "user/sampler.hpp"

namespace parlour::user {
namespace {

// Totals hold lists of 64-bit numbers, so a wider sum is held in pieces of 32 bits, which any
// number of blocks can add to.
constexpr int64_t pieces_of_a_sum = 4;
constexpr int64_t pieces_of_sums = 2 * pieces_of_a_sum;

void add_in_pieces(int128_t sum, std::span<int64_t> pieces) {
  for (int i = 0; i < pieces_of_a_sum - 1; ++i, sum >>= 32) pieces[i] += static_cast<uint32_t>(sum);
  pieces[pieces_of_a_sum - 1] += static_cast<int64_t>(sum);
}

void add_in_pieces(const Sums& sums, std::span<int64_t> pieces) {
  add_in_pieces(sums.values, pieces);
  add_in_pieces(sums.squares, pieces.subspan(pieces_of_a_sum));
}

Sums sums_of(std::span<const int64_t> pieces) {
  Sums sums;
  for (int64_t i = pieces_of_a_sum; i-- > 0;) {
    sums.values = sums.values * (int128_t{1} << 32) + pieces[i];
    sums.squares = sums.squares * (int128_t{1} << 32) + pieces[pieces_of_a_sum + i];
  }
  return sums;
}

// Frozen: see Plan. A ladder's slices grow with its rungs, whatever the cap is.
SampleCut sampled_cut(const Sweep& sweep, const detail::Declaration& declared) {
  const int64_t most_points =
      std::clamp<int64_t>((1 << 18) / (CellLayout(sweep, declared).cells + 1), 1, 4096);
  const Shape shape = shape_with_samples(sweep);
  const int64_t size = calls_in_a_block(static_cast<double>(size_of(shape).value()));
  const int64_t samples = shape.back();
  return {Tiling::even(shape, size / most_points < samples ? size : most_points * samples),
          most_points, 1 << 20};
}

// What the turns of a block have tallied, stretch by stretch.
struct Tallies {
  void visit(State& state) { state(sums, cells); }

  std::vector<Sums> sums;
  std::vector<int64_t> cells;
};

// A point's tally is its number of samples, the Sums of each dataset, and the histograms' cells.
class UsersSampledPlan : public SampledPlan {
 public:
  UsersSampledPlan(const Sweep& sweep, const detail::Declaration& declared)
      : SampledPlan(sweep, sampled_cut(sweep, declared), declared.scales(sweep)),
        declared_(declared),
        tables_(sweep, declared),
        layout_(sweep, declared),
        datasets_(std::ssize(declared.datasets)),
        tallies_(count_lists("tally", place_of_sums(datasets_) + layout_.cells)) {
    for (const detail::SetDataset& dataset : declared.datasets) require_room_for_tally(dataset);
    if (ladder() == nullptr) return;
    const detail::SetDataset& dataset = judged();
    if (dataset.is_chance || dataset.observed.most || dataset.observed.has_thin_tail) return;
    sweep.refuse(
        sampling::precision_of,
        fmt::format("nothing says how large a rare value behind {} may be, so its precision "
                    "cannot be judged; declare it with `.most` or `.has_thin_tail`",
                    dataset.name));
  }

  void tally(std::span<const Stretch> stretches, Totals& totals, SampleValues& /*values*/,
             BlockOutput& output) const override {
    const Tallies found = play(stretches, output);
    for (int64_t i = 0; i < std::ssize(stretches); ++i) {
      const std::span<int64_t> tally = tallies_.to_add_to(totals, stretches[i].point);
      tally[0] += stretches[i].samples.size();
      for (int64_t each = 0; each < datasets_; ++each)
        add_in_pieces(found.sums[i * datasets_ + each], tally.subspan(place_of_sums(each)));
      for (int64_t cell = 0; cell < layout_.cells; ++cell)
        tally[place_of_sums(datasets_) + cell] += found.cells[i * layout_.cells + cell];
    }
  }

  Moments moments(std::string_view dataset, const Totals& totals, int64_t point) const override {
    const std::span<const int64_t> tally = tallies_.of(totals, point);
    if (tally.empty()) return {};
    const int64_t index = &named(declared_.datasets, dataset) - declared_.datasets.data();
    const Sums sums = sums_of(tally.subspan(place_of_sums(index)));
    return {tally[0], sums.values, sums.squares};
  }

  int64_t samples_tallied(const Totals& totals, int64_t point) const override {
    const std::span<const int64_t> tally = tallies_.of(totals, point);
    return tally.empty() ? 0 : tally[0];
  }

  double nanoseconds(int64_t /*point*/, int64_t samples) const override {
    return nominal_nanoseconds_of_a_call * static_cast<double>(samples);
  }
  double most_gain(int64_t block) const override {
    return weight(block) / nominal_nanoseconds_of_a_call;
  }

  // The sums behind each mean that it and its error do not determine, under its name.
  Totals notes_for_reuse(const Totals& totals) const override {
    Totals notes;
    for (const detail::SetDataset& dataset : declared_.datasets) {
      if (dataset.is_chance || blocks_per_point() == 0) continue;
      for (int64_t point = 0; point < sweep_.points(); ++point) {
        const Moments found = moments(dataset.name, totals, point);
        if (found.count == 0 || are_determined_by_their_mean(found)) continue;
        add_in_pieces(Sums{found.sum, found.sum_of_squares},
                      notes.to_add_to(note_of(dataset), point, pieces_of_sums));
      }
    }
    return notes;
  }

  // A function that carries something from one sample to the next gives another tally backwards.
  std::string audit(Audit& audit) const override {
    Patience patience;
    const int64_t each = std::min<int64_t>(samples_per_point(sweep_), 64);
    const int64_t points = audit.sum_over_picks(sweep_.points(), [&](int64_t point, Audit& own) {
      return patience.allows([&](const Poll& poll) { play_both_ways(point, each, own, poll); }) ? 1
                                                                                                : 0;
    });
    return fmt::format("{} {} played forwards and backwards", with_commas(points * each),
                       sweep_.study->item);
  }

 private:
  static int64_t place_of_sums(int64_t dataset) { return 1 + pieces_of_sums * dataset; }
  static std::string note_of(const detail::SetDataset& mean) { return "sums_of_" + mean.name; }

  const detail::SetDataset& judged() const {
    return named(declared_.datasets, sweep_.values_of(sampling::precision_of).text(0));
  }

  void require_room_for_tally(const detail::SetDataset& dataset) const {
    const int128_t reach = std::max<int64_t>({-dataset.limits.least, dataset.limits.most, 1});
    const int128_t most_samples = (int128_t{1} << 124) / (reach * reach);
    if (samples_per_point(sweep_) <= most_samples) return;
    sweep_.refuse(sweep_.study->item,
                  fmt::format("the tally of {} could overflow with more than {}; use fewer, or "
                              "declare it with a narrower `least` and `most`",
                              dataset.name, with_commas(static_cast<int64_t>(most_samples))));
  }

  // The calls are the stretches' samples, end to end.
  Tallies play(std::span<const Stretch> stretches, const Poll& poll) const {
    Tallies all{std::vector<Sums>(stretches.size() * datasets_),
                std::vector<int64_t>(stretches.size() * layout_.cells)};
    if (stretches.empty()) return all;
    std::vector<int64_t> firsts{0};
    for (const Stretch& stretch : stretches)
      firsts.push_back(firsts.back() + stretch.samples.size());
    std::mutex adding;
    const auto take_from = [&](Sampler& sampler, int64_t stretch) {
      const std::lock_guard lock(adding);
      for (int64_t each = 0; each < datasets_; ++each)
        all.sums[stretch * datasets_ + each] += std::exchange(sampler.sums[each], {});
      for (int64_t cell = 0; cell < layout_.cells; ++cell)
        all.cells[stretch * layout_.cells + cell] += std::exchange(sampler.cells[cell], 0);
    };
    const Turn turn = [&](Range& left, const Poll& of_turn) {
      Sampler sampler(sweep_, declared_, tables_, layout_, of_turn);
      int64_t i = std::ranges::upper_bound(firsts, left.begin) - firsts.begin() - 1;
      for (bool has_time = true; has_time && left.size() > 0; ++i) {
        const int64_t shift = stretches[i].samples.begin - firsts[i];
        Range samples{left.begin + shift, std::min(left.end, firsts[i + 1]) + shift};
        has_time = sampler.play(stretches[i].point, samples);
        take_from(sampler, i);
        left.begin = samples.begin - shift;
      }
    };
    call_in_turns(
        firsts.back(), poll,
        {"samples", {stretches[0].point, stretches[0].samples.begin, firsts.back()}},
        [&](State& state) { state(all); }, turn);
    return all;
  }

  void play_both_ways(int64_t point, int64_t samples, Audit& audit, const Poll& poll) const {
    std::vector<Stretch> stretches;
    for (int64_t sample = 0; sample < samples; ++sample)
      stretches.push_back({point, {sample, sample + 1}});
    const Tallies forwards = play(stretches, poll);
    std::ranges::reverse(stretches);
    const Tallies backwards = play(stretches, poll);
    for (int64_t sample = 0; sample < samples; ++sample) {
      for (int64_t each = 0; each < datasets_; ++each) {
        const Sums& first = forwards.sums[sample * datasets_ + each];
        if (first == backwards.sums[(samples - 1 - sample) * datasets_ + each]) continue;
        return audit.report_wrong(
            declared_.datasets[each].name,
            fmt::format("sample {} of {} comes out otherwise when played again; {}", sample,
                        sweep_.point_text(point), how_to_be_repeatable));
      }
    }
  }

  void put_tallies(Range points, const Totals& totals, Output& output) const override {
    for (size_t i = 0; i < layout_.places.size(); ++i) {
      put_lists(declared_.histograms[i].name, tallies_, points, totals, output,
                place_of_sums(datasets_) + layout_.places[i].offset);
    }
  }

  static SumsBehind sums_at(const EarlierPoint& earlier, const detail::SetDataset& dataset) {
    const int64_t count = samples_at(*earlier.sweep, *earlier.stored, earlier.point);
    const double value = earlier.real(dataset.name);
    if (dataset.is_chance) {
      const int64_t hits = std::llround(value * static_cast<double>(count));
      return {hits, hits, true};
    }
    const std::span<const int64_t> noted = earlier.notes->at(note_of(dataset), earlier.point);
    if (noted.size() == pieces_of_sums)
      return {sums_of(noted).values, sums_of(noted).squares, true};
    return sums_behind({value, earlier.real(dataset.name + "_stderr")}, count, dataset.limits.least,
                       dataset.limits.most)
        .value_or(SumsBehind());
  }

  Restoring restoring(const EarlierPoint& earlier, int64_t /*point*/) const override {
    const auto is_known = [&](const auto& each) {
      return sums_at(earlier, each).are_the_only_ones;
    };
    return std::ranges::all_of(declared_.datasets, is_known) ? Restoring::exact
                                                             : Restoring::impossible;
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    const std::span<int64_t> tally = tallies_.to_add_to(totals, point);
    tally[0] += samples_at(*earlier.sweep, *earlier.stored, earlier.point);
    for (int64_t each = 0; each < datasets_; ++each) {
      const SumsBehind found = sums_at(earlier, declared_.datasets[each]);
      add_in_pieces(Sums{found.sum, found.sum_of_squares}, tally.subspan(place_of_sums(each)));
    }
    int64_t cell = place_of_sums(datasets_);
    for (const detail::Histogram& histogram : declared_.histograms) {
      for (const int64_t count : earlier.wholes(histogram.name)) tally[cell++] += count;
    }
  }

  double unseen_distance(int64_t /*point*/, double mean) const override {
    const detail::SetDataset& dataset = judged();
    const double above_least = mean - static_cast<double>(dataset.limits.least);
    const double below_most = static_cast<double>(dataset.limits.most) - mean;
    const double in_all = std::max(above_least, below_most);
    return dataset.observed.has_thin_tail ? std::min(2 * above_least + 1, in_all) : in_all;
  }

  double kernel_bytes() const override { return 1e6 + 2 * tally_bytes(); }
  double tally_bytes() const override { return 200 + 16 * static_cast<double>(tallies_.length()); }

  std::vector<std::string> headline_datasets() const override {
    std::vector<std::string> shown;
    for (const detail::SetDataset& dataset : declared_.datasets) shown.push_back(dataset.name);
    return shown;
  }

  const detail::Declaration& declared_;
  ArgumentTables tables_;
  CellLayout layout_;
  int64_t datasets_;
  CountLists tallies_;
};

}  // namespace

std::unique_ptr<Plan> sampled_plan(const Sweep& sweep, const detail::Declaration& declared) {
  return std::make_unique<UsersSampledPlan>(sweep, declared);
}

}  // namespace parlour::user
