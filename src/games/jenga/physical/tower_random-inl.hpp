// TowerRandom (tower_random.hpp) for a tower in each lane, with the same roundings in the same
// order.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_TOWER_RANDOM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_TOWER_RANDOM_INL
#undef PARLOUR_JENGA_PHYSICAL_TOWER_RANDOM_INL
#else
#define PARLOUR_JENGA_PHYSICAL_TOWER_RANDOM_INL
#endif

#include "core/philox-inl.hpp"
#include "games/jenga/physical/lanes-inl.hpp"
#include "games/jenga/physical/tower_random.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

HWY_INLINE Floats sum_series(const Series& series, Floats square) {
  Floats sum = hn::Set(floats, series[0]);
  for (size_t term = 1; term < series.size(); ++term) {
    sum = hn::Add(hn::Mul(sum, square), hn::Set(floats, series[term]));
  }
  return sum;
}

HWY_INLINE Floats normal_radius(Words word) {
  const Floats one = hn::Set(floats, 1);
  const Floats whole = hn::ConvertTo(floats, hn::BitCast(ints, hn::ShiftRight<1>(word)));
  const Ints bits = hn::BitCast(ints, hn::Add(whole, hn::Set(floats, 0.5F)));
  const Ints exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(ints, root_half_bits)));
  const Floats mantissa = hn::BitCast(floats, hn::Sub(bits, hn::ShiftLeft<23>(exponent)));
  const Floats ratio = hn::Div(hn::Sub(mantissa, one), hn::Add(mantissa, one));
  const Floats halvings = hn::ConvertTo(floats, hn::Sub(hn::Set(ints, 31), exponent));
  const Floats series = sum_series(atanh_series, hn::Mul(ratio, ratio));
  return hn::Sqrt(hn::Sub(hn::Mul(halvings, hn::Set(floats, two_ln2)),
                          hn::Mul(hn::Mul(hn::Set(floats, 4), ratio), series)));
}

// choice_of, for counts below 2^16.
HWY_INLINE Ints below(Words word, Ints count) {
  const Words factor = hn::BitCast(words, count);
  const Words high = hn::Mul(hn::ShiftRight<16>(word), factor);
  const Words low = hn::Mul(hn::And(word, hn::Set(words, 0xFFFF)), factor);
  return hn::BitCast(ints, hn::ShiftRight<16>(hn::Add(high, hn::ShiftRight<16>(low))));
}

struct LaneRandom {
  std::array<PerLane<uint32_t>, 4> state;

  HWY_INLINE void seed(const StreamKey& key, int64_t first_tower, uint32_t stream) {
    Words a, b, c, d;
    parlour::HWY_NAMESPACE::stream_words(words, key, first_tower, stream, 0, a, b, c, d);
    state[0].set(a);
    state[1].set(b);
    state[2].set(c);
    state[3].set(d);
  }

  HWY_INLINE Words word() {
    const Words a = state[0].get();
    const Words b = state[1].get();
    const Words d = state[3].get();
    const Words c_and_a = hn::Xor(state[2].get(), a);
    const Words d_and_b = hn::Xor(d, b);
    state[0].set(hn::Xor(a, d_and_b));
    state[1].set(hn::Xor(b, c_and_a));
    state[2].set(hn::Xor(c_and_a, hn::ShiftLeft<9>(b)));
    state[3].set(hn::RotateRight<32 - 11>(d_and_b));
    return hn::Add(hn::RotateRight<32 - 7>(hn::Add(a, d)), a);
  }

  HWY_INLINE void normals(float sd, PerLane<float>& first, PerLane<float>& second) {
    const Floats radius = normal_radius(word());
    const Words angle_word = word();
    const Floats angle =
        hn::Mul(hn::ConvertTo(floats, hn::BitCast(ints, angle_word)), hn::Set(floats, angle_step));
    const Floats square = hn::Mul(angle, angle);
    const Floats cosine = sum_series(cosine_series, square);
    const Floats sine = hn::Mul(angle, sum_series(sine_series, square));
    const Floats signed_radius =
        hn::Xor(radius, hn::BitCast(floats, hn::ShiftLeft<31>(angle_word)));
    const auto swap = hn::RebindMask(floats, hn::TestBit(angle_word, hn::Set(words, 2)));
    const Floats scale = hn::Set(floats, sd);
    first.set(hn::Mul(scale, hn::Mul(signed_radius, hn::IfThenElse(swap, sine, cosine))));
    second.set(hn::Mul(scale, hn::Mul(signed_radius, hn::IfThenElse(swap, cosine, sine))));
  }
  HWY_INLINE void normals(float sd, LanePair& pair) { normals(sd, pair[0], pair[1]); }
  HWY_INLINE void normal(float sd, PerLane<float>& first) {
    PerLane<float> unused;
    normals(sd, first, unused);
  }
};

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
