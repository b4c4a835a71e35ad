// The program a careful researcher would write for jenga.physical with uneven blocks and players
// (policy "block", side chance 2/3, clearance 0.05 mm): each row keeps its slope and loose blocks,
// a random pick is O(1), and a check or a careful player's trial is one pass of running sums.
//   g++ -O3 -march=native -fopenmp uneven.cpp -o uneven
//   ./uneven LAYERS TOWERS PLACEMENT_SD_MM DRAG_SD_MM TREMOR_SD_DEG THICKNESS_SD_MM FIRST SECOND
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string_view>
#include <vector>

namespace {

constexpr double clearance = 0.05;
constexpr double gone = -1e9;  // the thickness of a block that is not there

struct Row {
  double mass[3] = {};
  double thickness[3] = {gone, gone, gone};
  double offset[2] = {};     // from the row below
  double low = 0, high = 0;  // the outer edges of its blocks
  double slope = 0;          // of the rows above, towards slot 2
  bool loose[3] = {};

  void put(int slot, double new_mass, double new_thickness) {
    mass[slot] = new_mass;
    thickness[slot] = new_thickness;
    low = mass[0] > 0 ? -37.5 : mass[1] > 0 ? -12.5 : 12.5;
    high = mass[2] > 0 ? 37.5 : mass[1] > 0 ? 12.5 : -12.5;
  }

  void rest() {
    const auto [first, centre, last] = thickness;
    const double thicker = std::max(first, last), thinner = std::min(first, last);
    double gap[3] = {};
    if (centre >= thicker) {
      slope = 0;
      gap[0] = centre - first;
      gap[2] = centre - last;
    } else if (2 * centre <= first + last) {
      slope = (first - last) / 50;
      gap[1] = (first + last) / 2 - centre;
    } else {
      slope = (first > last ? thicker - centre : centre - thicker) / 25;
      gap[first > last ? 2 : 0] = 2 * centre - thicker - thinner;
    }
    for (int slot = 0; slot < 3; ++slot) loose[slot] = mass[slot] > 0 && gap[slot] >= clearance;
  }
};

// How far `line` lies within the stretch across `row` that touches a block centred at `middle`.
double margin_within(const Row& row, double middle, double line) {
  double low = std::max(row.low, middle - 37.5), high = std::min(row.high, middle + 37.5);
  // A block that is far off reaches only one side of a row whose centre is gone.
  if (std::abs(middle) >= 25 && row.mass[1] == 0) {
    low = std::max(low, middle > 0 ? 12.5 : low);
    high = std::min(high, middle > 0 ? high : -12.5);
  }
  return std::min(line - low, high - line);
}

struct Tower {
  std::vector<Row> rows;
  int height = 0;
  double top_lean[2] = {};

  // Changes a block of a row that has another on it.
  void change(int row, int slot, double mass, double thickness) {
    top_lean[~row & 1] -= rows[row].slope;
    rows[row].put(slot, mass, thickness);
    rows[row].rest();
    top_lean[~row & 1] += rows[row].slope;
  }

  // Calls note(row, margin) from the top down.
  template <class Note>
  void margins(double tilt_x, double tilt_y, Note note) const {
    // Each pair is (along, across) the blocks of the current row, and so swaps at every row.
    double lean_along = tilt_x + top_lean[0], lean_across = tilt_y + top_lean[1];
    if (height % 2 == 0) std::swap(lean_along, lean_across);
    double mass = 0, moment_along = 0, moment_across = 0;
    for (int index = height - 1; index >= 0; --index) {
      const Row& row = rows[index];
      const double along = row.offset[index & 1], across = row.offset[~index & 1];
      const double row_mass = row.mass[0] + row.mass[1] + row.mass[2];
      const double leaning = 15 * mass + 7.5 * row_mass;
      mass += row_mass;
      moment_along += lean_along * leaning;
      moment_across += lean_across * leaning + 25 * (row.mass[2] - row.mass[0]);
      const double share = 1 / mass;
      const double line_along = moment_along * share;
      const double margin_along = index > 0
                                      ? margin_within(rows[index - 1], along, line_along + along)
                                      : 37.5 - std::abs(line_along);
      note(index, std::min(margin_along, margin_within(row, -across, moment_across * share)));
      moment_along += mass * along;
      moment_across += mass * across;
      if (index > 0) lean_along -= rows[index - 1].slope;
      std::swap(moment_along, moment_across);
      std::swap(lean_along, lean_across);
    }
  }

  // The lowest row that falls, or -1.
  int falling_row(double tilt_x, double tilt_y) const {
    int lowest = -1;
    margins(tilt_x, tilt_y, [&](int row, double margin) { lowest = margin < 0 ? row : lowest; });
    return lowest;
  }

  double micrometres() const {
    double least = 75;
    margins(0, 0, [&](int, double margin) { least = std::min(least, margin); });
    return std::floor(1000 * least + 0.5);
  }

  // Blocks are numbered 3 * row + slot.
  void list_legal(int playable, bool only_loose, std::vector<int>& blocks) const {
    blocks.clear();
    for (int index = 0; index < playable; ++index) {
      const Row& row = rows[index];
      for (int slot = 0; slot < 3; ++slot) {
        const bool wanted = only_loose  ? row.loose[slot]
                            : slot == 1 ? row.mass[0] > 0 && row.mass[1] > 0 && row.mass[2] > 0
                                        : row.mass[slot] > 0 && row.mass[1] > 0;
        if (wanted) blocks.push_back(3 * index + slot);
      }
    }
  }

  int safest_block(const std::vector<int>& blocks) {
    int best = blocks[0];
    if (blocks.size() == 1) return best;
    double greatest = -HUGE_VAL;
    for (const int block : blocks) {
      const int row = block / 3, slot = block % 3;
      const double mass = rows[row].mass[slot], thickness = rows[row].thickness[slot];
      change(row, slot, 0, gone);
      const double margin = micrometres();
      change(row, slot, mass, thickness);
      if (margin > greatest) best = block;
      greatest = std::max(greatest, margin);
    }
    return best;
  }

  int safest_slot(double mass) {
    Row& top = rows[height - 1];
    int best = 0;
    double greatest = -HUGE_VAL;
    for (int slot = 0; slot < 3; ++slot) {
      if (top.mass[slot] > 0) continue;
      top.put(slot, mass, gone);
      const double margin = micrometres();
      top.put(slot, 0, gone);
      if (margin > greatest) best = slot;
      greatest = std::max(greatest, margin);
    }
    return best;
  }
};

// Rows, of which any can be picked or removed in O(1).
struct RowSet {
  std::vector<int> rows, place;
  int size = 0;

  explicit RowSet(int most) : rows(most), place(most) {}
  void add(int row) { rows[place[row] = size++] = row; }
  void remove(int row) {
    const int last = rows[--size];
    rows[place[last] = place[row]] = last;
  }
};

enum Player { at_random, feeling, careful };

Player player_named(std::string_view name) {
  return name == "careful" ? careful : name == "feeling" ? feeling : at_random;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 9) {
    std::fprintf(stderr,
                 "usage: uneven LAYERS TOWERS PLACEMENT_SD_MM DRAG_SD_MM TREMOR_SD_DEG "
                 "THICKNESS_SD_MM FIRST_PLAYER SECOND_PLAYER\n");
    return 2;
  }
  const int layers = std::atoi(argv[1]);
  const auto towers = static_cast<std::int64_t>(std::atof(argv[2]));
  const double placement = std::atof(argv[3]), drag = std::atof(argv[4]);
  const double tremor = std::atof(argv[5]) * 3.141592653589793 / 180;
  const double thickness_sd = std::atof(argv[6]);
  const Player players[2] = {player_named(argv[7]), player_named(argv[8])};
  std::uint64_t all_turns = 0, falls = 0, first_wins = 0;

#pragma omp parallel reduction(+ : all_turns, falls, first_wins)
  {
    std::mt19937_64 random(omp_get_thread_num() + 1);
    std::normal_distribution<double> standard;
    const auto normal = [&](double sd) { return sd * standard(random); };
    const auto below = [&](int n) { return std::uniform_int_distribution<int>(0, n - 1)(random); };
    Tower tower{std::vector<Row>(3 * layers)};
    std::vector<Row>& rows = tower.rows;
    RowSet full(3 * layers), half(3 * layers);
    std::vector<int> blocks;

    const auto open_row = [&] {
      if (const int under = tower.height - 1; under >= 0) {
        rows[under].rest();
        tower.top_lean[~under & 1] += rows[under].slope;
      }
      Row& row = rows[tower.height] = Row{};
      for (double& offset : row.offset) offset = tower.height == 0 ? 0 : normal(placement);
      ++tower.height;
    };
    const auto pick_block = [&](Player player, int playable) {
      if (player != at_random) {
        tower.list_legal(playable, true, blocks);
        if (player == careful && blocks.empty()) tower.list_legal(playable, false, blocks);
        if (player == careful) return tower.safest_block(blocks);
        if (!blocks.empty()) return blocks[below(static_cast<int>(blocks.size()))];
      }
      const int pick = below(3 * full.size + half.size);
      if (pick < 3 * full.size) return 3 * full.rows[pick / 3] + pick % 3;
      const int row = half.rows[pick - 3 * full.size];
      return 3 * row + (rows[row].mass[0] > 0 ? 0 : 2);
    };
    const auto pick_slot = [&](Player player, int free_slots, double mass) {
      if (player == careful && free_slots > 1) return tower.safest_slot(mass);
      int slot = 0;
      for (int skip = below(free_slots); rows[tower.height - 1].mass[slot] > 0 || skip-- > 0;)
        ++slot;
      return slot;
    };

#pragma omp for schedule(static)
    for (std::int64_t number = 0; number < towers; ++number) {
      tower.height = full.size = half.size = 0;
      tower.top_lean[0] = tower.top_lean[1] = 0;
      for (int row = 0; row < layers; ++row) {
        open_row();
        for (int slot = 0; slot < 3; ++slot) {
          rows[row].put(slot, std::max(1 + normal(0.07), 0.1), normal(thickness_sd));
        }
        if (row > 0) full.add(row - 1);
      }
      int turn = 0;
      bool fell = false;
      while (full.size + half.size > 0) {
        const Player player = players[turn % 2];
        const int block = pick_block(player, layers - 1 + turn / 3);
        const int row = block / 3, slot = block % 3;
        const bool was_full = rows[row].mass[0] > 0 && rows[row].mass[2] > 0;
        (was_full ? full : half).remove(row);
        if (was_full && slot != 1) half.add(row);
        const double mass = rows[row].mass[slot], thickness = rows[row].thickness[slot];
        if (!rows[row].loose[slot]) rows[row + 1].offset[row & 1] += normal(drag);
        tower.change(row, slot, 0, gone);
        fell = tower.falling_row(normal(tremor), normal(tremor)) >= 0;
        if (fell) break;

        if (turn % 3 == 0) open_row();
        rows[tower.height - 1].put(pick_slot(player, 3 - turn % 3, mass), mass, thickness);
        fell = tower.falling_row(normal(tremor), normal(tremor)) >= 0;
        if (fell) break;
        if (++turn % 3 == 0) full.add(tower.height - 2);
      }
      all_turns += turn;
      falls += fell ? 1 : 0;
      first_wins += turn % 2;
    }
  }
  const auto share = [&](std::uint64_t n) {
    return static_cast<double>(n) / static_cast<double>(towers);
  };
  std::printf("mean turns %.5f, fall chance %.5f, first player wins %.5f\n", share(all_turns),
              share(falls), share(first_wins));
}
