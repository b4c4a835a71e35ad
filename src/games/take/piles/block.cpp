#include "games/take/piles/block.hpp"

#include <algorithm>
#include <utility>

#include "games/take/parameters.hpp"
#include "games/take/piles/cost.hpp"
#include "games/take/table/lookup.hpp"
#include "games/take/table/winning_moves.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

// What is found for one row, but for the values that are put at once.
template <class Number>
struct Row {
  void visit(State& state) { state(losing, summary, wins, numbers); }

  int64_t losing = 0;
  std::vector<int64_t> summary;  // first_pile, or losing_piles_below
  // These two are for a block that is put in one piece.
  std::vector<int8_t> wins;
  std::vector<Number> numbers;  // winning moves, or Grundy values
};

template <class Move>
class PilesBlock {
 public:
  PilesBlock(const PilesRequest& request, Range piles, bool in_one_piece, BlockOutput& output)
      : request_(request), piles_(piles), in_one_piece_(in_one_piece), output_(output) {}

  std::vector<int64_t> run(Range sets) {
    const int64_t conventions = request_.conventions;
    std::vector<int64_t> losing;
    std::vector<int8_t> wins;
    std::vector<Move> moves;
    std::vector<int32_t> grundy;
    SetReader reader(request_.sets, sets.begin);
    for (int64_t index = sets.begin; index < sets.end; ++index) {
      const Value& set = reader.next();
      const PilesCost cost(request_, set, piles_.size());
      stages_ = {Poll(output_).part(index - sets.begin, sets.size()), cost.time};
      normal_wins_.reset();
      if (request_.needs_grundy_values()) {
        const auto found = remembered(output_, {"Grundy row", {index}},
                                      [&] { return grundy_row(set, cost, index); });
        add_summary("first_pile", index, found.summary);
        append(grundy, found.numbers);
      }
      for (int64_t row = index * conventions; row < (index + 1) * conventions; ++row) {
        const auto found =
            remembered(output_, {"wins row", {row}}, [&] { return wins_row(set, cost, row); });
        add_summary("losing_piles_below", row, found.summary);
        losing.push_back(found.losing);
        append(wins, found.wins);
        append(moves, found.numbers);
      }
    }
    if (in_one_piece_) {
      const int64_t first = sets.begin * request_.piles.size();
      output_.put("first_player_wins", first * conventions, wins);
      output_.put("winning_move", first * conventions, moves);
      output_.put("grundy", first, grundy);
    }
    return losing;
  }

 private:
  template <class Number>
  static void append(std::vector<Number>& all, const std::vector<Number>& more) {
    all.insert(all.end(), more.begin(), more.end());
  }

  bool begins_row() const { return piles_.begin == 0; }

  void add_summary(std::string_view dataset, int64_t row, const std::vector<int64_t>& summary) {
    if (!summary.empty()) output_.totals.add(dataset, row, summary);
  }

  Row<int32_t> grundy_row(const Value& set, const PilesCost& cost, int64_t index) {
    const int64_t conventions = request_.conventions;
    for (int64_t row = index * conventions; row < (index + 1) * conventions; ++row) {
      const std::optional<EarlierPoint> earlier = output_.earlier(row * request_.piles.size());
      if (earlier) return copy_grundy_row(*earlier, index);
    }
    Row<int32_t> found;
    if (!request_.stores_grundy && !begins_row()) return found;
    const Poll poll = stages_.next(cost.grundy_table);
    GrundyTable table(request_.shape_or_refuse(set, Sequence::grundy, poll));
    const Resumable reading = fill_and_begin_reading(table, index, poll);
    if (request_.stores_grundy) {
      in_pieces(reading, [&](Range indices, const Poll& /*own*/) {
        give("grundy", index, indices.begin, values_in<int32_t>(table, indices), found.numbers);
      });
    }
    if (request_.stores_first_piles && begins_row()) found.summary = first_piles(table);
    // Who wins may have a shorter period, so a listed set has a table of its own for that.
    if (table.shape.kind != SetKind::listed)
      normal_wins_ = wins_from(std::move(table), stages_.next(0));
    return found;
  }

  Row<Move> wins_row(const Value& set, const PilesCost& cost, int64_t row) {
    const std::optional<EarlierPoint> earlier = output_.earlier(row * request_.piles.size());
    if (earlier) return copy_wins_row(*earlier, row);
    Row<Move> found;
    const Poll poll = stages_.next(cost.wins_table);
    const Sequence sequence = request_.sequence_of(row);
    WinsTable table = sequence == Sequence::wins && normal_wins_
                          ? *std::exchange(normal_wins_, std::nullopt)
                          : WinsTable(request_.shape_or_refuse(set, sequence, poll));
    const Resumable reading = fill_and_begin_reading(table, row, poll);
    if (request_.stores_wins || request_.stores_moves) read_wins(reading, table, row, found);
    const Poll counting = stages_.next(0);
    found.losing = count_losing(table, request_.piles, piles_, counting);
    if (request_.stores_powers && begins_row())
      found.summary = count_losing_below_powers(table, request_.greatest_pile, counting);
    return found;
  }

  void read_wins(const Resumable& reading, const WinsTable& table, int64_t row, Row<Move>& found) {
    std::optional<WinningMoves> winning;
    if (request_.stores_moves) winning.emplace(table);
    in_pieces(reading, [&](Range indices, const Poll& own) {
      if (request_.stores_wins)
        give("first_player_wins", row, indices.begin, values_in<int8_t>(table, indices),
             found.wins);
      if (!winning) return;
      Pacer pacer(own);
      const auto find = [&](std::span<const int64_t> positions, bool /*is_run*/,
                            std::span<Move> moves) { winning->find(positions, moves, pacer); };
      give("winning_move", row, indices.begin,
           look_up<Move>(table.shape, request_.piles, indices, find), found.numbers);
    });
  }

  template <class Number, class Table>
  std::vector<Number> values_in(const Table& table, Range indices) const {
    const auto find = [&](std::span<const int64_t> positions, bool is_run,
                          std::span<Number> values) {
      if (is_run) return table.values.read(positions[0], values);
      for (size_t i = 0; i < positions.size(); ++i)
        values[i] = static_cast<Number>(table.values.at(positions[i]));
    };
    return look_up<Number>(table.shape, request_.piles, indices, find);
  }

  // A checkpoint that was saved while the table was read has the whole table.
  template <class Table>
  Resumable fill_and_begin_reading(Table& table, int64_t row, const Poll& poll) {
    const auto begin = [&]() -> Resumable {
      if (piles_.size() <= Plan::usual_chunk_size) return {};
      return {poll,
              {"reading", {static_cast<int64_t>(table.shape.sequence), row}},
              [&](State& state) { state(table.values, next_piece_); }};
    };
    if (table.values.filled == 0 && !begin().was_loaded()) table.fill(poll);
    return begin();
  }

  // Calls work() with the indices of each piece of the piles, and its poll.
  template <class Work>
  void in_pieces(const Resumable& saved, const Work& work) {
    constexpr int64_t piece = Plan::usual_chunk_size;
    const int64_t pieces = divide_up(piles_.size(), piece);
    const Poll poll = stages_.next(time_for_a_value * static_cast<double>(piles_.size()));
    if (in_one_piece_) return work(piles_, poll);
    saved.for_each(next_piece_, pieces, poll, [&](int64_t index) {
      const int64_t first = piles_.begin + index * piece;
      work(Range{first, std::min(first + piece, piles_.end)}, poll.part(index, pieces));
    });
  }

  template <class Number>
  void give(std::string_view dataset, int64_t row, int64_t first, std::vector<Number> values,
            std::vector<Number>& kept) {
    if (in_one_piece_) {
      kept = std::move(values);
    } else {
      output_.put(dataset, row * request_.piles.size() + first, values);
    }
  }

  // The earlier sweep's pile axis is the same as this one's.
  template <class Number>
  void copy_piles(const Stored& stored, std::string_view dataset, int64_t their_row, int64_t row,
                  std::vector<Number>& kept) {
    const int64_t piles = request_.piles.size();
    if (output_.twin() != nullptr && !in_one_piece_)
      return output_.copy_from_twin(dataset,
                                    {row * piles + piles_.begin, row * piles + piles_.end});
    in_pieces({}, [&](Range indices, const Poll& /*poll*/) {
      const std::vector<int64_t> wide = stored.wholes(
          dataset, {their_row * piles + indices.begin, their_row * piles + indices.end});
      give(dataset, row, indices.begin, std::vector<Number>(wide.begin(), wide.end()), kept);
    });
  }

  static std::vector<int64_t> stored_row(const Stored& stored, std::string_view dataset,
                                         int64_t row, int64_t rows) {
    const int64_t length = stored.size(dataset) / rows;
    return stored.wholes(dataset, {row * length, (row + 1) * length});
  }

  Row<int32_t> copy_grundy_row(const EarlierPoint& earlier, int64_t index) {
    const int64_t theirs = earlier.sweep->index_at(earlier.point, keys::moves.name);
    Row<int32_t> found;
    if (request_.stores_grundy) copy_piles(*earlier.stored, "grundy", theirs, index, found.numbers);
    if (request_.stores_first_piles && begins_row()) {
      const int64_t sets = earlier.sweep->axis(keys::moves).size();
      found.summary = stored_row(*earlier.stored, "first_pile", theirs, sets);
      std::erase(found.summary, -1);
    }
    return found;
  }

  // The slice that begins a row brings in its whole count of losing piles.
  Row<Move> copy_wins_row(const EarlierPoint& earlier, int64_t row) {
    const Stored& stored = *earlier.stored;
    const int64_t theirs = earlier.point / request_.piles.size();
    Row<Move> found;
    if (request_.stores_wins) copy_piles(stored, "first_player_wins", theirs, row, found.wins);
    if (request_.stores_moves) copy_piles(stored, "winning_move", theirs, row, found.numbers);
    if (!begins_row()) return found;
    found.losing = stored.whole("losing_piles", theirs);
    if (request_.stores_powers)
      found.summary = stored_row(stored, "losing_piles_below", theirs, stored.size("losing_piles"));
    return found;
  }

  const PilesRequest& request_;
  Range piles_;
  bool in_one_piece_;
  BlockOutput& output_;
  std::optional<WinsTable> normal_wins_;  // of the present set, if its Grundy values gave them
  int64_t next_piece_ = 0;
  PollParts stages_{never_stop, 1};  // of the present set, sized in nanoseconds
};

}  // namespace

PilesRequest::PilesRequest(const Sweep& asked)
    : sweep(asked),
      sets(asked.axis(keys::moves)),
      piles(asked.axis(keys::pile)),
      greatest_pile(piles.greatest().numerator),
      max_piles(asked.setting(keys::max_piles)),
      conventions(asked.points() / piles.size() / sets.size()),
      stores_wins(asked.stores("first_player_wins")),
      stores_moves(asked.stores("winning_move")),
      stores_grundy(asked.stores("grundy")),
      stores_first_piles(asked.stores("first_pile")),
      stores_powers(asked.stores("losing_piles_below")),
      wide_moves(greatest_pile > largest_int32 &&
                 std::ranges::any_of(telling_sets(sets), [](const Value& set) {
                   return kind_of(set) != SetKind::listed;
                 })) {}

Sequence PilesRequest::sequence_of(int64_t row) const {
  return wins_under(sweep.at(keys::convention, row * piles.size()));
}

TableShape PilesRequest::shape_or_refuse(const Value& set, Sequence sequence,
                                         const Poll& poll) const {
  std::optional<TableShape> shape = shape_table(set, sequence, greatest_pile, max_piles, poll);
  if (shape) return std::move(*shape);
  const std::string dataset = stores_grundy ? "grundy" : "first_pile";
  sweep.refuse("pile",
               out_of_reach_cause(set, sequence, greatest_pile, max_piles, "max_piles") +
                   (sequence == Sequence::grundy ? ", or leave " + dataset + " out of store" : ""));
}

std::vector<int64_t> compute_piles(const PilesRequest& request, Range sets, Range piles,
                                   bool in_one_piece, BlockOutput& output) {
  if (request.wide_moves)
    return PilesBlock<int64_t>(request, piles, in_one_piece, output).run(sets);
  return PilesBlock<int32_t>(request, piles, in_one_piece, output).run(sets);
}

}  // namespace parlour::take
