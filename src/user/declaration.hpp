// What a user has declared through <parlour/study.hpp>.
#pragma once

#include <optional>
#include <parlour/study.hpp>
#include <string>
#include <vector>

#include "study/sweep.hpp"

namespace parlour::user::detail {

struct OwnDimension {
  std::string name;
  int64_t length = 0;
  std::string setting;  // that gives the length instead
  int64_t first = 0;
};

// A dataset that the function sets. Of a sampled study, it is a mean or a chance.
struct SetDataset {
  std::string name;
  Type type = Type::int64;
  Limits limits;
  std::optional<size_t> dimension;
  bool is_chance = false;
  Observed observed;  // of a mean
};

// Both throw a Failure that names the dataset.
[[noreturn]] void refuse_unset(const SetDataset& dataset);
[[noreturn]] void refuse_value(const SetDataset& dataset, int64_t value);

inline void require_within(const SetDataset& dataset, int64_t value) {
  if (value < dataset.limits.least || value > dataset.limits.most) refuse_value(dataset, value);
}

struct Histogram {
  std::string name;
  size_t dataset = 0;
  size_t dimension = 0;
};

struct Declaration {
  // Throws BadInput, with the study and the name in front of the cause and the fix.
  [[noreturn]] void refuse(std::string_view name, std::string_view cause_and_fix) const;
  // The scales of its own dimensions in that sweep.
  std::vector<Axis> scales(const Sweep& sweep) const;

  Study study;  // until it is completed, its datasets lack their axes
  bool is_sampled = false;
  Ids parameter_ids;
  std::vector<std::string> parameters;  // by handle
  Ids dataset_ids;
  std::vector<SetDataset> datasets;
  Ids dimension_ids;
  std::vector<OwnDimension> dimensions;
  std::vector<Histogram> histograms;
  std::function<void(Point&)> solve;
  SampledStudy::PlayBatch play_batch;
};

// How the library sets up what it hands to a user's code.
struct Access {
  using Cell = Point::Cell;
  static constexpr int64_t most_in_a_batch = Sample::most_in_a_batch;

  static void connect(Call& call, const Declaration& declared, const Argument* arguments,
                      Caller& caller) {
    call.arguments_ = arguments;
    call.parameter_ids_ = declared.parameter_ids;
    call.dataset_ids_ = declared.dataset_ids;
    call.caller_ = &caller;
  }
  static void give_cells(Point& point, Cell* cells) { point.cells_ = cells; }

  // For the batch from that sample on. A dataset has `most_in_a_batch` observations in a row.
  static void begin_batch(Sample& sample, StreamKey key, uint64_t first, int64_t* observations) {
    sample.seed_counter_ = key.key + first * Sample::seed_step;
    sample.salt_ = key.salt;
    sample.observations_ = observations;
  }

  static const std::vector<Declaration*>& declared_in(const Catalog& catalog) {
    return catalog.declared_;
  }
};

}  // namespace parlour::user::detail
