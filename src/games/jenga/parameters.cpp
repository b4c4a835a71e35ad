#include "games/jenga/parameters.hpp"

namespace parlour::jenga {

Parameter layers_parameter(int64_t most_layers) {
  return declare(keys::layers, {.help = "full rows of three blocks at the start",
                                .default_value = "18",
                                .least = {1},
                                .most = {most_layers}});
}

Parameter rules_parameter() {
  return declare(
      keys::rules,
      {.help = "the playable rows: those below the highest complete one (official), or every "
               "complete one (open)",
       .default_value = "\"official\""});
}

Parameter policy_parameter() {
  return declare(
      keys::policy,
      {.help = "how much likelier a full row is picked than one with a side gone: 3 times (block), "
               "equally (row), or 1 + side_chance times (remaining)",
       .default_value = "\"block\""});
}

Parameter side_chance_parameter() {
  return declare(keys::side_chance,
                 {.help = "the chance that a full row loses a side block, not its centre",
                  .default_value = "\"2/3\"",
                  .least = {0},
                  .most = {1}});
}

Parameter towers_parameter() {
  return declare(
      keys::towers,
      {.help = "games played at each point", .least = {1}, .most = {1'000'000'000'000'000}});
}

int64_t starting_rows_at(const Sweep& sweep, int64_t point) {
  return starting_rows(sweep.at(keys::layers, point), sweep.at(keys::rules, point));
}

int64_t most_starting_rows(const Sweep& sweep) {
  const bool any_open = sweep.axis(keys::rules).index_of(std::string("open")).has_value();
  return starting_rows(sweep.axis(keys::layers).greatest().numerator,
                       any_open ? Rules::open : Rules::official);
}

}  // namespace parlour::jenga
