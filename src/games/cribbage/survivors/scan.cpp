// Near the bottom of the search an interval holds only a few fractions, and trying them all costs
// less than splitting it further. Each lane takes one interval:
//
//   seek   Euclid's algorithm narrows the bracket to the two neighbours, among fractions with a
//          total up to max_total, that enclose the interval's left end.
//   walk   Two neighbours give the next fraction with one division, until it leaves the interval.
//   sift   Each fraction on the way plays a few games, which nearly all lose by going bust.
//
// Lanes need different numbers of steps, so each stage makes one step on a whole pool of intervals
// and packs those that go on. All numbers are whole and below 2^52, so doubles are exact, with or
// without a fused multiply-add, and so is the floor of a quotient.
#include "games/cribbage/survivors/scan.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/survivors/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;
using parlour::HWY_NAMESPACE::packed;

constexpr size_t most_lanes = 8;
using Tag = hn::CappedTag<double, most_lanes>;
using Lanes = hn::Vec<Tag>;
constexpr Tag d;

constexpr size_t most_endings = size_t{1} << Scan::most_games;
constexpr size_t batch = 128;  // a pool waits until it has this many

// Pairs of fractions, left below right.
struct Pool {
  // A pool can be just short of a batch when a whole other pool arrives; sift() overhangs.
  using Column = std::array<double, 2 * batch + most_endings + 4 * most_lanes>;
  Column left_a{}, left_total{}, right_a{}, right_total{};
  size_t size = 0;

  // Stores the chosen lanes from position `at` on, and returns the position after them.
  HWY_INLINE size_t pack(size_t at, hn::Mask<Tag> chosen, Lanes a0, Lanes total0, Lanes a1,
                         Lanes total1) {
    hn::StoreU(packed(d, a0, chosen), d, &left_a[at]);
    hn::StoreU(packed(d, total0, chosen), d, &left_total[at]);
    hn::StoreU(packed(d, a1, chosen), d, &right_a[at]);
    hn::StoreU(packed(d, total1, chosen), d, &right_total[at]);
    return at + hn::CountTrue(d, chosen);
  }
};

class Scanner {
 public:
  explicit Scanner(const Scan& scan)
      : multiplier_(static_cast<double>(scan.multiplier)),
        max_total_(static_cast<double>(scan.max_total)) {
    for (int game = 0; game < scan.games; ++game) {
      for (size_t i = 0; i < endings_; ++i) {
        paid_[i] *= multiplier_;
        paid_[endings_ + i] = paid_[i] + multiplier_ - 1;
      }
      endings_ *= 2;
      growth_ *= multiplier_;
    }
    for (double passing = 1; passing > 1.0 / 256; ++sifting_games_) passing *= 2 / multiplier_;
  }

  std::vector<Share<int64_t>> run(std::span<const Bracket<double>> brackets) {
    for (const Bracket<double>& bracket : brackets) {
      add_endings(bracket);
      drain_below(batch);
    }
    drain_below(1);
    return std::move(found_);
  }

 private:
  // Every sequence of winners for the scan's games takes a to growth * a - paid * total.
  void add_endings(const Bracket<double>& bracket) {
    const Lanes left_a = hn::Set(d, growth_ * bracket.below.a);
    const Lanes left_total = hn::Set(d, bracket.below.total);
    const Lanes right_a = hn::Set(d, growth_ * bracket.above.a);
    const Lanes right_total = hn::Set(d, bracket.above.total);
    const size_t first = seeking_.size;
    for (size_t i = 0; i < endings_; i += hn::Lanes(d)) {
      const Lanes paid = hn::LoadU(d, &paid_[i]);
      hn::StoreU(hn::NegMulAdd(paid, left_total, left_a), d, &seeking_.left_a[first + i]);
      hn::StoreU(left_total, d, &seeking_.left_total[first + i]);
      hn::StoreU(hn::NegMulAdd(paid, right_total, right_a), d, &seeking_.right_a[first + i]);
      hn::StoreU(right_total, d, &seeking_.right_total[first + i]);
    }
    seeking_.size = first + endings_;
  }

  void drain_below(size_t size) {
    while (seeking_.size >= size || walking_.size >= size) {
      if (walking_.size >= size) {
        sift();
        walk();
      } else {
        seek();
      }
    }
  }

  // Keeps a0 < 0 <= a1. Where a1 is 0 a quotient is infinite, and the total sets the step.
  void seek() {
    const Lanes most = hn::Set(d, max_total_);
    const Lanes minus_half = hn::Set(d, -0.5);
    const size_t size = seeking_.size;
    size_t seeking = 0;
    size_t walking = walking_.size;
    for (size_t i = 0; i < size; i += hn::Lanes(d)) {
      Lanes a0 = hn::LoadU(d, &seeking_.left_a[i]);
      Lanes total0 = hn::LoadU(d, &seeking_.left_total[i]);
      Lanes a1 = hn::LoadU(d, &seeking_.right_a[i]);
      Lanes total1 = hn::LoadU(d, &seeking_.right_total[i]);

      Lanes steps = hn::Floor(
          hn::Min(hn::Div(hn::Sub(minus_half, a0), a1), hn::Div(hn::Sub(most, total0), total1)));
      a0 = hn::MulAdd(steps, a1, a0);
      total0 = hn::MulAdd(steps, total1, total0);
      steps = hn::Floor(hn::Min(hn::Div(a1, hn::Neg(a0)), hn::Div(hn::Sub(most, total1), total0)));
      a1 = hn::MulAdd(steps, a0, a1);
      total1 = hn::MulAdd(steps, total0, total1);

      const auto real = hn::FirstN(d, size - i);
      const auto arrived = hn::And(real, hn::Gt(hn::Add(total0, total1), most));
      seeking = seeking_.pack(seeking, hn::AndNot(arrived, real), a0, total0, a1, total1);
      walking =
          walking_.pack(walking, hn::And(arrived, hn::Le(a1, total1)), a0, total0, a1, total1);
    }
    seeking_.size = seeking;
    walking_.size = walking;
  }

  void walk() {
    const Lanes most = hn::Set(d, max_total_);
    const size_t size = walking_.size;
    size_t walking = 0;
    for (size_t i = 0; i < size; i += hn::Lanes(d)) {
      const Lanes total0 = hn::LoadU(d, &walking_.left_total[i]);
      const Lanes a1 = hn::LoadU(d, &walking_.right_a[i]);
      const Lanes total1 = hn::LoadU(d, &walking_.right_total[i]);
      const Lanes steps = hn::Floor(hn::Div(hn::Add(most, total0), total1));
      const Lanes a2 = hn::MulSub(steps, a1, hn::LoadU(d, &walking_.left_a[i]));
      const Lanes total2 = hn::MulSub(steps, total1, total0);
      const auto inside = hn::And(hn::FirstN(d, size - i), hn::Le(a2, total2));
      walking = walking_.pack(walking, inside, a1, total1, a2, total2);
    }
    walking_.size = walking;
  }

  // A game takes the lead |a - b| to |(m - 1) * total - m * lead|. A lead above the total means
  // bust and only grows from there, so one comparison at the end is enough.
  void sift() {
    const Lanes m = hn::Set(d, multiplier_);
    const Lanes m_less_one = hn::Set(d, multiplier_ - 1);
    const Lanes two = hn::Set(d, 2);
    const size_t lanes = hn::Lanes(d);
    const int games = sifting_games_;
    const auto total_at = [&](size_t i) HWY_ATTR { return hn::LoadU(d, &walking_.right_total[i]); };
    const auto lead_at = [&](size_t i) HWY_ATTR {
      return hn::NegMulAdd(two, hn::LoadU(d, &walking_.right_a[i]), total_at(i));
    };
    const auto play = [&](Lanes& lead, size_t i) HWY_ATTR {
      lead = hn::NegMulAdd(m, hn::Abs(lead), hn::Mul(m_less_one, total_at(i)));
    };
    const auto solvent_bits = [&](Lanes lead, size_t i) HWY_ATTR {
      std::array<uint8_t, 8> bits{};
      hn::StoreMaskBits(d, hn::Le(hn::Abs(lead), total_at(i)), bits.data());
      return uint32_t{bits[0]};
    };
    // Four vectors at once, to hide the latency of each game.
    for (size_t i = 0; i < walking_.size; i += 4 * lanes) {
      const size_t j = i + lanes, k = j + lanes, l = k + lanes;
      Lanes first = lead_at(i), second = lead_at(j), third = lead_at(k), fourth = lead_at(l);
      for (int game = 0; game < games; ++game) {
        play(first, i);
        play(second, j);
        play(third, k);
        play(fourth, l);
      }
      uint32_t solvent = solvent_bits(first, i) | solvent_bits(second, j) << lanes |
                         solvent_bits(third, k) << 2 * lanes | solvent_bits(fourth, l) << 3 * lanes;
      for (; solvent != 0; solvent &= solvent - 1) {
        const size_t at = i + hwy::Num0BitsBelowLS1Bit_Nonzero32(solvent);
        if (at >= walking_.size) break;
        found_.push_back({static_cast<int64_t>(walking_.right_a[at]),
                          static_cast<int64_t>(walking_.right_total[at])});
      }
    }
  }

  double multiplier_;
  double max_total_;
  double growth_ = 1;
  std::array<double, most_endings> paid_{};
  size_t endings_ = 1;
  int sifting_games_ = 0;
  Pool seeking_;
  Pool walking_;  // the right fraction of each pair is in its interval, and not yet sifted
  std::vector<Share<int64_t>> found_;
};

}  // namespace

std::vector<Share<int64_t>> scan_in_lanes(const Scan& scan,
                                          std::span<const Bracket<double>> brackets) {
  return Scanner(scan).run(brackets);
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(scan_in_lanes);

std::vector<Share<int64_t>> scan_brackets(const Scan& scan,
                                          std::span<const Bracket<double>> brackets) {
  return HWY_DYNAMIC_DISPATCH(scan_in_lanes)(scan, brackets);
}

}  // namespace parlour::cribbage
#endif
