#include "support/memory_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include "config/config.hpp"
#include "core/parallel.hpp"
#include "study/named.hpp"

namespace parlour::testing {
namespace {

template <class Element>
std::vector<Element> slice(const std::vector<Element>& all, Range positions) {
  if (positions.begin < 0 || positions.end > std::ssize(all)) {
    throw std::logic_error("read outside a dataset, or as the wrong type");
  }
  return {all.begin() + positions.begin, all.begin() + positions.end};
}

}  // namespace

Sweep sweep_of(const Study& study, std::string_view keys, int64_t seed) {
  const std::string text =
      fmt::format("seed = {}\n[sweep.test]\nstudy = \"{}\"\n{}\n", seed, study.name, keys);
  return parse_config(text, "test.toml", {&study}).sweeps.at(0);
}

class MemoryRun::Collector : public BlockOutput {
 public:
  explicit Collector(MemoryRun& run) : run_(run) {}

  void poll(double /*share_done*/) override {}

  void put(std::string_view dataset, int64_t first, Values values) override {
    if (!run_.sweep().stores(dataset)) return;
    Column& column = run_.column(dataset);
    const Range chunks = named(run_.layout().arrays, dataset).chunks_filled(first, values);
    for (int64_t chunk = chunks.begin; chunk < chunks.end; ++chunk) {
      if (column.chunk_was_put[chunk]) throw std::logic_error("a chunk was put twice");
      column.chunk_was_put[chunk] = true;
    }
    std::visit(
        [&]<class Element>(std::span<const Element> span) {
          if constexpr (std::is_integral_v<Element>) {
            std::ranges::copy(span, column.wholes.begin() + first);
          } else if constexpr (std::is_same_v<Element, double>) {
            std::ranges::copy(span, column.reals.begin() + first);
          } else {
            std::ranges::copy(span, column.texts.begin() + first);
          }
        },
        values);
  }

 private:
  MemoryRun& run_;
};

MemoryRun::MemoryRun(const Study& study, std::string_view keys, int64_t seed)
    : sweep_(std::make_unique<Sweep>(sweep_of(study, keys, seed))),
      plan_(study.plan(*sweep_)),
      layout_(std::make_unique<Layout>(*sweep_, *plan_, Totals{})) {
  const OnOneThread alone;
  // Backwards, since no block may count on an earlier one.
  for (int64_t block = plan_->blocks(); block-- > 0;) {
    Collector output(*this);
    plan_->compute(block, output);
    totals_.merge(std::move(output.totals));
  }
  layout_ = std::make_unique<Layout>(*sweep_, *plan_, totals_);
  Collector output(*this);
  plan_->finish(totals_, output);
}

MemoryRun::Column& MemoryRun::column(std::string_view dataset) const {
  const Array& array = named(layout_->arrays, dataset);
  const auto [entry, is_new] = columns_.try_emplace(array.name);
  Column& found = entry->second;
  if (is_new) {
    found.chunk_was_put.resize(array.chunks.count());
    if (array.declared->type == Type::text) {
      found.texts.resize(array.size());
    } else if (array.declared->type == Type::float64) {
      found.reals.resize(array.size());
    } else {
      found.wholes.resize(array.size());
    }
  }
  return found;
}

int64_t MemoryRun::size(std::string_view dataset) const {
  return named(layout_->arrays, dataset).size();
}

std::vector<int64_t> MemoryRun::wholes(std::string_view dataset, Range positions) const {
  return slice(column(dataset).wholes, positions);
}

std::vector<double> MemoryRun::reals(std::string_view dataset, Range positions) const {
  return slice(column(dataset).reals, positions);
}

std::vector<std::string> MemoryRun::texts(std::string_view dataset, Range positions) const {
  return slice(column(dataset).texts, positions);
}

void MemoryRun::change(std::string_view dataset, int64_t position, double amount) {
  Column& values = column(dataset);
  if (values.reals.empty()) {
    values.wholes.at(position) += static_cast<int64_t>(amount);
  } else {
    values.reals.at(position) += amount;
  }
}

std::vector<std::string> MemoryRun::audit(int64_t samples) const {
  const OnOneThread alone;
  Audit checks(*this, samples);
  plan_->audit(checks);
  return checks.wrong();
}

}  // namespace parlour::testing
