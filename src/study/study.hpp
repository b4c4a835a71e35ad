// What a study is. It declares each parameter and dataset once; validation, `parlour studies`, the
// result file's metadata and the reference page all come from these declarations.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "study/named.hpp"
#include "study/parameter.hpp"

namespace parlour {

class Plan;
struct Sweep;

enum class Type { int8, int32, int64, float64, text };

enum class Presence {
  always,
  by_default,  // optional, and stored unless `store` leaves it out
  on_request,  // optional, and stored only if `store` lists it
  with_precision,
  with_uneven_samples,  // under a precision, and in a snapshot
};

struct Dataset {
  std::string name;
  Type type = Type::int64;
  std::vector<std::string> dimensions;  // axes first, then those of Plan::dimensions
  std::string help;                     // the file's long_name
  Presence presence = Presence::always;
  std::string stored_with;  // the optional dataset that it accompanies, as an error does its mean
  std::vector<std::string> flags;  // the meanings of the codes 1, 2, ...
  std::string units;
  bool is_coordinate = false;  // it labels its dimension, beside the dimension's own scale
  bool is_in_digests = true;   // if not, it is an aid that older files may lack
  std::string needs_axis;  // an axis that was added later: while that is absent, so is the dataset

  // Whether `store` decides on it by its own name.
  bool is_optional() const {
    return stored_with.empty() &&
           (presence == Presence::by_default || presence == Presence::on_request);
  }
};

// A small sweep that has several blocks and runs in well under a second. Users see it, and the
// conformance test runs it.
struct Example {
  std::string keys;    // as TOML
  std::string digest;  // with seed = 1. It changes only with the keys, or with the model_version
};

// The program that a user has built with studies of their own.
struct UserCode {
  std::string program;
  std::string sources;

  // It is from 2^52 to 2^53, so it is no built-in model_version, and JSON can hold it.
  int64_t hash() const;
};

struct Study {
  std::string name;
  std::string help;
  // It is raised when a wrong result is corrected. That of a user's study is the hash of its code.
  int64_t model_version = 1;
  std::string item;                   // what Plan::items counts, in the plural: "towers"
  std::vector<Parameter> parameters;  // axes in the order of the file's dimensions, then settings
  std::vector<Dataset> datasets;
  std::vector<std::string> limits;  // a sentence for each limit that no single parameter shows
  Example example;
  // Of a sampled study (sampled.hpp): what it calls one sample, and so the dimension that numbers
  // them.
  std::string sample;
  // Must be quick, and refuses (Sweep::refuse) what no single parameter's limits can. It is empty
  // for a user's study that is known only from a result file.
  std::function<std::unique_ptr<Plan>(const Sweep&)> plan;
  std::shared_ptr<const UserCode> code;  // null for a built-in study

  const Parameter& parameter(std::string_view parameter_name) const {
    return named(parameters, parameter_name);
  }
  const Dataset& dataset(std::string_view dataset_name) const {
    return named(datasets, dataset_name);
  }
};

using Studies = std::vector<const Study*>;

template <class SomePlan>
std::unique_ptr<Plan> make_plan(const Sweep& sweep) {
  return std::make_unique<SomePlan>(sweep);
}

}  // namespace parlour
