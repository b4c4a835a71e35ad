// Prints the processor's cycles a second. It often runs above its nominal rate, and a virtual
// machine has no cycle counter, so this times a chain of additions, which take one cycle each.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>

int main() {
  constexpr int64_t additions = 1 << 24;
  double best_rate = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    uint64_t sum = 1;
    const auto start = std::chrono::steady_clock::now();
#pragma GCC unroll 16
    for (int64_t i = 0; i < additions; ++i) {
      sum += static_cast<uint64_t>(attempt);
      asm volatile("" : "+r"(sum));  // or the compiler would multiply
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    best_rate = std::max(best_rate, additions / seconds.count());
  }
  std::printf("%.0f\n", best_rate);
}
