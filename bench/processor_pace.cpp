// Prints the processor's cycles a second, and the additions that it gets through in a cycle. A
// virtual machine has no cycle counter, runs above its nominal rate, and may share its core with
// another machine. So both are found by timing additions, which take one cycle each.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>

namespace {

void add(uint64_t& sum, uint64_t term) {
  sum += term;
  asm volatile("" : "+r"(sum));  // or the compiler would multiply
}

// An addition must wait for the one before it in its own sum, and for no other.
template <class... Sums>
double additions_a_second(int64_t steps, Sums... sums) {
  const auto start = std::chrono::steady_clock::now();
  const auto term = static_cast<uint64_t>(start.time_since_epoch().count());
#pragma GCC unroll 16
  for (int64_t i = 0; i < steps; ++i) (add(sums, term), ...);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  return static_cast<double>(steps * sizeof...(sums)) / seconds.count();
}

}  // namespace

int main() {
  constexpr uint64_t zero = 0;
  double clock = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    clock = std::max(clock, additions_a_second(1 << 24, zero));
  }
  const double side_by_side = additions_a_second(1 << 28, zero, zero, zero, zero, zero, zero);
  std::printf("%.0f %.2f\n", clock, side_by_side / clock);
}
