#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "core/poll.hpp"
#include "study/earlier.hpp"
#include "study/totals.hpp"

namespace parlour {

// Integers may be narrower than their dataset's type, and are then much cheaper to store.
using Values =
    std::variant<std::span<const int8_t>, std::span<const int16_t>, std::span<const int32_t>,
                 std::span<const int64_t>, std::span<const double>, std::span<const std::string>>;

// Takes the values of datasets, from any number of threads at once.
class Output {
 public:
  virtual ~Output() = default;

  // Sets the dataset's values from row-major position `first` on. They must begin and end at the
  // edges of chunks (Plan::chunk_size), and are compressed at once, so a long block can stream them
  // out. No value is put twice, and one that is never put is 0. A dataset that is not stored is
  // ignored. Text is put whole, and only by Plan::finish.
  virtual void put(std::string_view dataset, int64_t first, Values values) = 0;
};

// Takes all that one block computes. A block that can take over 0.2 s polls it at least that often.
// That lets the run stop, and --dry-run estimates the whole block from the shares.
class BlockOutput : public Output, public Watcher {
 public:
  Totals totals;

  // The same point in a result that is being reused. The block takes its values, and does not
  // compute them; the totals of all blocks together must come out the same either way.
  virtual std::optional<EarlierPoint> earlier(int64_t /*point*/) { return std::nullopt; }
  virtual bool has_earlier() const { return false; }

  // A reused sweep that is the very same as this one, if there is one. Its chunks can be copied
  // without being unpacked.
  virtual const Stored* twin() const { return nullptr; }
  // As put() would, for these positions.
  virtual void copy_from_twin(std::string_view /*dataset*/, Range /*positions*/) {}
};

}  // namespace parlour
