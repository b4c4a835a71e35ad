#include "games/take/piles/block.hpp"

#include <algorithm>

#include "games/take/parameters.hpp"
#include "games/take/piles/cost.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

// Gathers consecutive values of a dataset until they are put.
template <class Number>
class Gathered {
 public:
  Gathered(std::string_view dataset, BlockOutput& output) : dataset_(dataset), output_(output) {}

  std::string_view dataset() const { return dataset_; }

  template <class Lookup>
  void append(int64_t first, std::span<const int64_t> positions, Lookup lookup) {
    if (values_.empty()) first_ = first;
    values_.resize(values_.size() + positions.size());
    std::ranges::transform(positions, values_.end() - std::ssize(positions),
                           [lookup](int64_t at) { return static_cast<Number>(lookup(at)); });
  }

  void put() {
    if (!values_.empty()) output_.put(dataset_, first_, values_);
    values_.clear();
  }

 private:
  std::string_view dataset_;
  BlockOutput& output_;
  int64_t first_ = 0;
  std::vector<Number> values_;
};

class PilesBlock {
 public:
  PilesBlock(const PilesRequest& request, Range piles, bool in_one_piece, BlockOutput& output)
      : request_(request),
        piles_(piles),
        in_one_piece_(in_one_piece),
        output_(output),
        wins_("first_player_wins", output),
        moves_("winning_move", output),
        grundy_("grundy", output) {}

  std::vector<int64_t> run(Range sets) {
    std::vector<int64_t> losing;
    const int64_t conventions = request_.conventions;
    SetReader reader(request_.sets, sets.begin);
    for (int64_t index = sets.begin; index < sets.end; ++index) {
      const Value& set = reader.next();
      const PilesCost cost(request_, set, piles_.size());
      stages_ = {Poll(output_).part(index - sets.begin, sets.size()), cost.time};
      if (request_.stores_grundy && !copy_grundy(index)) add_grundy(set, cost, index);
      for (int64_t i = 0; i < conventions; ++i) {
        const int64_t row = index * conventions + i;
        const std::optional<EarlierPoint> earlier = output_.earlier(row * request_.piles.size());
        losing.push_back(earlier ? copy_wins(*earlier, row)
                                 : add_wins(set, cost, request_.sequence_of(row), row));
      }
    }
    put();
    return losing;
  }

 private:
  // Appends this block's piles of a row of an earlier dataset, whose pile axis is the same.
  template <class Number>
  void copy_row(const Stored& stored, int64_t their_row, int64_t row, Gathered<Number>& gathered) {
    const int64_t piles = request_.piles.size();
    for (int64_t first = piles_.begin; first < piles_.end; first += Plan::usual_chunk_size) {
      const int64_t end = std::min(first + Plan::usual_chunk_size, piles_.end);
      const std::vector<int64_t> values =
          stored.wholes(gathered.dataset(), {their_row * piles + first, their_row * piles + end});
      gathered.append(row * piles + first, values,
                      [](int64_t value) { return static_cast<Number>(value); });
      if (!in_one_piece_) gathered.put();
      stages_.next(time_for_a_value * static_cast<double>(end - first))(1);
    }
  }

  bool copy_grundy(int64_t set) {
    for (int64_t row = set * request_.conventions; row < (set + 1) * request_.conventions; ++row) {
      const std::optional<EarlierPoint> earlier = output_.earlier(row * request_.piles.size());
      if (!earlier) continue;
      copy_row(*earlier->stored, earlier->sweep->index_at(earlier->point, keys::moves.name), set,
               grundy_);
      return true;
    }
    return false;
  }

  // The slice that begins a row brings in its whole count of losing piles.
  int64_t copy_wins(const EarlierPoint& earlier, int64_t row) {
    const int64_t their_row = earlier.point / request_.piles.size();
    if (request_.stores_wins) copy_row(*earlier.stored, their_row, row, wins_);
    if (request_.stores_moves) copy_row(*earlier.stored, their_row, row, moves_);
    return piles_.begin == 0 ? earlier.stored->whole("losing_piles", their_row) : 0;
  }

  void add_grundy(const Value& set, const PilesCost& cost, int64_t row) {
    const Poll poll = stages_.next(cost.grundy_table);
    const GrundyTable table(request_.shape_or_refuse(set, Sequence::grundy, poll), poll);
    in_pieces(table.shape(), row, [&](int64_t first) {
      grundy_.append(first, positions_,
                     [values = table.values()](int64_t at) { return values[at]; });
    });
  }

  int64_t add_wins(const Value& set, const PilesCost& cost, Sequence sequence, int64_t row) {
    const Poll poll = stages_.next(cost.wins_table);
    const WinsTable table(request_.shape_or_refuse(set, sequence, poll), poll);
    Zeros<int32_t> moves;
    if (request_.tables_winning_moves(set, piles_.size(),
                                      static_cast<double>(table.shape().size))) {
      moves = least_winning_moves(table, stages_.next(cost.wins_table));
    }
    if (request_.stores_wins || request_.stores_moves) {
      in_pieces(table.shape(), row, [&](int64_t first) {
        if (request_.stores_wins) {
          wins_.append(first, positions_,
                       [values = table.values()](int64_t at) { return values[at]; });
        }
        if (moves.size() > 0) {
          moves_.append(first, positions_,
                        [values = moves.all()](int64_t at) { return values[at]; });
        } else if (request_.stores_moves) {
          Pacer pacer(stages_.next(0));
          moves_.append(first, positions_, [&](int64_t at) {
            pacer.step(std::ssize(table.shape().moves));
            return least_winning_move(table, at);
          });
        }
      });
    }
    return count_losing(table, request_.piles, piles_, stages_.next(0));
  }

  // Calls `append` with each piece's place in its dataset, once positions_ holds the piece.
  template <class Append>
  void in_pieces(const TableShape& shape, int64_t row, const Append& append) {
    for (int64_t first = piles_.begin; first < piles_.end;) {
      const int64_t count = std::min(Plan::usual_chunk_size, piles_.end - first);
      find_positions(shape, request_.piles, {first, first + count}, positions_);
      append(row * request_.piles.size() + first);
      if (!in_one_piece_) put();
      stages_.next(time_for_a_value * static_cast<double>(count))(1);
      first += count;
    }
  }

  void put() {
    wins_.put();
    moves_.put();
    grundy_.put();
  }

  const PilesRequest& request_;
  Range piles_;
  bool in_one_piece_;
  BlockOutput& output_;
  Gathered<int8_t> wins_;
  Gathered<int32_t> moves_;
  Gathered<int32_t> grundy_;
  std::vector<int64_t> positions_;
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
      stores_grundy(asked.stores("grundy")) {}

Sequence PilesRequest::sequence_of(int64_t row) const {
  return wins_under(sweep.at(keys::convention, row * piles.size()));
}

// By itself, a pile might try every prime.
bool PilesRequest::tables_winning_moves(const Value& set, int64_t wanted,
                                        double table_piles) const {
  return stores_moves && (is_primes(set) || 4 * static_cast<double>(wanted) >= table_piles);
}

TableShape PilesRequest::shape_or_refuse(const Value& set, Sequence sequence,
                                         const Poll& poll) const {
  std::optional<TableShape> shape = shape_table(set, sequence, greatest_pile, max_piles, poll);
  if (shape) return std::move(*shape);
  sweep.refuse("pile", out_of_reach_cause(set, sequence, greatest_pile, max_piles, "max_piles") +
                           (sequence == Sequence::grundy ? ", or leave grundy out of store" : ""));
}

std::vector<int64_t> compute_piles(const PilesRequest& request, Range sets, Range piles,
                                   bool in_one_piece, BlockOutput& output) {
  return PilesBlock(request, piles, in_one_piece, output).run(sets);
}

}  // namespace parlour::take
