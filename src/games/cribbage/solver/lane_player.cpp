// Brent's cycle finder, in lock step. All starts of a batch are on the same game, so their marks
// move together, at each power of two. After each round of games the lanes that have stopped give
// up their places. Those that met their mark know their period, and go through a second pass, in
// which the mark trails by one period until the two meet where the cycle begins.
#include "games/cribbage/solver/lane_player.hpp"

#include <bit>
#include <optional>
#include <type_traits>
#include <utility>

#include "core/resumable.hpp"
#include "games/cribbage/solver/lane_round.hpp"

namespace parlour::cribbage {
namespace {

// The totals at which every start cycles within the limit. Below a multiplier of 2, a winner's
// holding grows to less than multiplier * total / 2 + 1, which is no more than a large total.
Range totals_sure_to_cycle(Fraction multiplier, int64_t max_games) {
  const int128_t twice = int128_t{2} * multiplier.denominator;
  const int128_t slack = twice - multiplier.numerator;
  if (slack <= 0 || twice >= slack * max_games) return {};
  return {static_cast<int64_t>(twice / slack) + 1, max_games + 1};
}

// Writes `first` plus the place of each set bit, and says how many there are.
size_t list_bits(uint64_t bits, size_t first, uint16_t* list) {
  size_t size = 0;
  for (; bits != 0; bits &= bits - 1) {
    list[size++] = static_cast<uint16_t>(first + std::countr_zero(bits));
  }
  return size;
}

}  // namespace

template <class Number>
class LanePlayer::Batch {
 public:
  explicit Batch(LanePlayer& player)
      : max_games_(player.max_games_),
        fates_(player.fates_),
        progress_(player.progress_),
        long_batches_(player.long_batches_) {}

  void use(const Stakes& stakes, int64_t largest_total) {
    if constexpr (is_real) {
      stakes_ = LaneStakes(stakes);
    } else {
      const WideStakes next(stakes, largest_total);
      if (next != stakes_) finish();
      stakes_ = next;
    }
    is_limited_ = !stakes.multiplier.is_whole();
    usual_ = usual_outcome(stakes.multiplier);
    if (!fates_.detail.measures_cycles()) {
      cycling_totals_ = totals_sure_to_cycle(stakes.multiplier, max_games_);
    }
  }

  void add(int64_t a, int64_t total, int64_t position) {
    if (a == 0 || a == total) {
      fates_.set(position, {Outcome::cleared, 0, 0}, usual_);
    } else if (total >= cycling_totals_.end || total < cycling_totals_.begin) {
      Lanes<Number>& lanes = seeking_.lanes;
      const size_t lane = lanes.size++;
      lanes.a[lane] = static_cast<Number>(a);
      lanes.mark[lane] = static_cast<Number>(a);
      lanes.total[lane] = static_cast<Number>(total);
      if constexpr (is_real) {
        lanes.ratio[lane] = stakes_.ratio;
        lanes.offset[lane] = stakes_.offset;
      }
      seeking_.tags[lane] = {lanes.a[lane], static_cast<int32_t>(position), usual_, is_limited_};
      if (lanes.size == Lanes<Number>::capacity) finish();
      return;
    }
    progress_.count();
  }

  void finish() {
    at_ = {};
    constexpr int64_t games_of_a_short_batch = 1 << 16;
    while (seeking_.lanes.size > 0 && at_.round.first < games_of_a_short_batch)
      seek_ends_and_periods();
    if (seeking_.lanes.size > 0) return finish_long_batch();
    for (at_.round = {.mark_trails = true}; measuring_.lanes.size > 0;) find_where_cycles_begin();
  }

 private:
  static constexpr bool is_real = std::is_floating_point_v<Number>;
  using LaneStakes = std::conditional_t<is_real, RealStakes<Number>, WideStakes>;

  struct Tag {
    Number start;
    int32_t position;
    Outcome usual;
    bool is_limited;
  };
  struct Pass {
    Lanes<Number> lanes;
    std::array<Tag, Lanes<Number>::capacity> tags;

    void copy(size_t lane, const Pass& source, size_t from) {
      lanes.a[lane] = source.lanes.a[from];
      lanes.total[lane] = source.lanes.total[from];
      lanes.mark[lane] = source.lanes.mark[from];
      lanes.period[lane] = source.lanes.period[from];
      lanes.ratio[lane] = source.lanes.ratio[from];
      lanes.offset[lane] = source.lanes.offset[from];
      tags[lane] = source.tags[from];
    }

    // Hands each lane that has stopped to `take`, and packs the others together. Which ones stop is
    // unpredictable, so that is gathered in bits and not branched on.
    template <class HasStopped, class Take>
    void sift(const HasStopped& has_stopped, const Take& take) {
      std::array<uint16_t, Lanes<Number>::capacity> stopped;
      std::array<uint16_t, Lanes<Number>::capacity> going;
      const size_t size = lanes.size;
      size_t stops = 0;
      size_t kept = 0;
      for (size_t first = 0; first < size; first += 64) {
        const size_t count = std::min<size_t>(size - first, 64);
        uint64_t bits = 0;
        for (size_t i = count; i-- > 0;) bits = 2 * bits + has_stopped(first + i);
        stops += list_bits(bits, first, stopped.data() + stops);
        kept += list_bits(~bits & UINT64_MAX >> (64 - count), first, going.data() + kept);
      }
      for (size_t i = 0; i < stops; ++i) take(stopped[i]);
      // The order of the lanes does not matter, so the last ones fill the holes.
      for (size_t i = 0; i < stops && stopped[i] < kept; ++i) {
        copy(stopped[i], *this, going[kept - 1 - i]);
      }
      lanes.size = kept;
    }
  };

  struct Settled {
    Tag tag;
    Fate fate;
  };

  // A block meets its long batches in the same order in every run.
  void finish_long_batch() {
    ++long_batches_;
    const PieceKey key("lanes", {}, {&long_batches_, 1});
    const std::vector<Settled> all = remembered(progress_.watched(), key, [&] {
      held_back_.emplace();
      const Resumable work(progress_.watched(), key,
                           [&](State& state) { state(at_, seeking_, measuring_, *held_back_); });
      for (; seeking_.lanes.size > 0; work.safe_point()) seek_ends_and_periods();
      if (!at_.round.mark_trails) at_.round = {.mark_trails = true};
      for (; measuring_.lanes.size > 0; work.safe_point()) find_where_cycles_begin();
      return *std::exchange(held_back_, std::nullopt);
    });
    seeking_.lanes.size = 0;
    measuring_.lanes.size = 0;
    for (const auto& [tag, fate] : all) settle(tag, fate);
  }

  // Plays the next round. Short rounds waste fewer games on lanes that have stopped, and long ones
  // spend less on packing. They end at every power of two from the first round's length on.
  void play_next(Lanes<Number>& lanes, Round& round) {
    constexpr int64_t shortest = sizeof(Number) == 4 ? 8 : 4;
    constexpr int64_t longest = 4096;
    round.first += round.length;
    const auto power = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(round.first)));
    round.length =
        std::clamp(power <= 16 ? power : std::max<int64_t>(power / 4, 16), shortest, longest);
    if constexpr (is_real) {
      play_round(lanes, round);
    } else {
      play_round(lanes, round, stakes_);
    }
    if (round.length >= 64) progress_.poll();
  }

  void settle(const Tag& tag, const Fate& fate) {
    if (held_back_) return held_back_->push_back({tag, fate});
    fates_.set(tag.position, tag.is_limited ? fate.limited_to(max_games_) : fate, tag.usual);
    progress_.count();
  }

  // This and find_where_cycles_begin() each play one round.
  void seek_ends_and_periods() {
    Lanes<Number>& lanes = seeking_.lanes;
    const auto poorer = [&](size_t lane) {
      return std::min(lanes.a[lane], lanes.total[lane] - lanes.a[lane]);
    };
    Round& round = at_.round;
    int64_t& marked = at_.marked;
    play_next(lanes, round);
    seeking_.sift(
        [&](size_t lane) {
          return int{poorer(lane) <= 0} | int{lanes.a[lane] == lanes.mark[lane]};
        },
        [&](size_t lane) {
          const int64_t games = round.first + static_cast<int64_t>(lanes.played[lane]);
          if (poorer(lane) > 0) return note_cycle(lane, games, games - marked);
          settle(seeking_.tags[lane], {poorer(lane) < 0 ? Outcome::bust : Outcome::cleared, games});
        });

    // A cycle within the limit would have begun before this mark, and have come back to it.
    const int64_t played = round.first + round.length;
    if (marked >= max_games_ && played - marked >= max_games_) {
      seeking_.sift([&](size_t lane) { return seeking_.tags[lane].is_limited; },
                    [&](size_t lane) { settle(seeking_.tags[lane], Fate::undecided(max_games_)); });
    }
    if (std::has_single_bit(static_cast<uint64_t>(played))) {
      marked = played;
      std::copy_n(lanes.a.begin(), lanes.size, lanes.mark.begin());
    }
  }

  void note_cycle(size_t lane, int64_t games_so_far, int64_t period) {
    const Tag& tag = seeking_.tags[lane];
    const bool is_within_limit = !tag.is_limited || games_so_far <= max_games_;
    if (is_within_limit && !(fates_.detail.games && fates_.detail.of_cycles)) {
      return settle(tag, {Outcome::cycle, 0, period});
    }
    const size_t place = measuring_.lanes.size++;
    measuring_.copy(place, seeking_, lane);
    measuring_.lanes.a[place] = tag.start;
    measuring_.lanes.mark[place] = tag.start;
    measuring_.lanes.period[place] = static_cast<Number>(period);
  }

  void find_where_cycles_begin() {
    Lanes<Number>& lanes = measuring_.lanes;
    Round& round = at_.round;
    play_next(lanes, round);
    measuring_.sift([&](size_t lane) { return lanes.a[lane] == lanes.mark[lane]; },
                    [&](size_t lane) {
                      const auto period = static_cast<int64_t>(lanes.period[lane]);
                      const int64_t played = round.first + static_cast<int64_t>(lanes.played[lane]);
                      settle(measuring_.tags[lane], {Outcome::cycle, played - period, period});
                    });
  }

  struct Place {
    Round round;
    int64_t marked = 0;  // the game after which the marks were set
  };
  Place at_;
  std::optional<std::vector<Settled>> held_back_;  // by a long batch, so that they can be saved
  Pass seeking_{};
  Pass measuring_{};
  int64_t max_games_;
  Fates& fates_;
  Pacer& progress_;
  int64_t& long_batches_;
  LaneStakes stakes_;
  bool is_limited_ = false;
  Outcome usual_ = Outcome::cycle;
  Range cycling_totals_;  // whose starts need no games
};

LanePlayer::LanePlayer(int64_t max_games, Fates& fates, Pacer& progress)
    : max_games_(max_games), fates_(fates), progress_(progress) {}

LanePlayer::~LanePlayer() = default;

template <class Visitor>
void LanePlayer::with_batch(const Visitor& visitor) {
  if (width_ == LaneWidth::floats) return visitor(floats_);
  if (width_ == LaneWidth::doubles) return visitor(doubles_);
  visitor(integers_);
}

void LanePlayer::use(const Stakes& stakes, int64_t largest_total) {
  width_ = lane_width(stakes, largest_total);
  with_batch([&]<class Kind>(std::unique_ptr<Kind>& batch) {
    if (!batch) batch = std::make_unique<Kind>(*this);
    batch->use(stakes, largest_total);
  });
}

void LanePlayer::add(int64_t a, int64_t total, int64_t position) {
  with_batch([&](auto& batch) { batch->add(a, total, position); });
}

void LanePlayer::add(const Line& line) {
  with_batch([&](auto& batch) {
    for (int64_t i = 0; i < line.size; ++i) {
      batch->add(line.a_at(i), line.total_at(i), line.position_at(i));
    }
  });
}

void LanePlayer::finish() {
  if (floats_) floats_->finish();
  if (doubles_) doubles_->finish();
  if (integers_) integers_->finish();
}

}  // namespace parlour::cribbage
