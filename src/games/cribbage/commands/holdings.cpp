#include "games/cribbage/commands/holdings.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace parlour::cribbage {
namespace {

mpz_class read_amount(const Arguments& arguments, std::string_view name) {
  const std::string text = arguments.text(name);
  mpz_class amount = parse_big_whole(text, name);
  if (amount < 0) {
    throw BadInput(
        fmt::format("{}: {} is negative, but a player holds 0 or more", name, shown(text)));
  }
  return amount;
}

}  // namespace

Holdings read_holdings(const Arguments& arguments) {
  return {read_amount(arguments, "A"), read_amount(arguments, "B")};
}

std::string amount_text(const mpz_class& amount) {
  std::string digits = amount.get_str();
  if (digits.size() <= 80) return digits;
  return fmt::format("{}...{} ({} digits)", digits.substr(0, 10), digits.substr(digits.size() - 10),
                     with_commas(std::ssize(digits)));
}

std::string games_table(std::span<const Holdings> states) {
  Table table{{"game", "winner", "paid", "A", "B"}, {}};
  for (size_t game = 0; game < states.size(); ++game) {
    const auto& [a, b] = states[game];
    std::vector<std::string>& row = table.rows.emplace_back();
    row = {"start", "", "", amount_text(a), amount_text(b)};
    if (game == 0) continue;
    const Holdings& before = states[game - 1];
    // Rounding down can leave nothing to pay; then the poorer player has won.
    const bool a_won = a != before.a ? a > before.a : a <= b;
    row[0] = std::to_string(game);
    row[1] = a_won ? "A" : "B";
    row[2] = amount_text(abs(a - before.a));
  }
  return table.text();
}

Json json_integer(const mpz_class& number) {
  return number <= largest_json_integer ? Json(number.get_si()) : Json(number.get_str());
}

Json json_states(std::span<const Holdings> states) {
  Json pairs = Json::array();
  for (const auto& [a, b] : states)
    pairs.push_back(Json::array({json_integer(a), json_integer(b)}));
  return pairs;
}

}  // namespace parlour::cribbage
