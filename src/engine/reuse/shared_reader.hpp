#pragma once

#include <memory>

#include "engine/open.hpp"

namespace parlour {

// One sweep of a result, for any number of threads to read. It keeps the result open. All such
// readers share one small cache, so their memory does not grow with the files.
class SharedReader : public Stored {
 public:
  SharedReader(std::shared_ptr<const Result> result, const Sweep& sweep);
  SharedReader(const SharedReader&) = delete;
  SharedReader& operator=(const SharedReader&) = delete;
  ~SharedReader() override;

  std::shared_ptr<const StoredGroup> group() const;

  int64_t size(std::string_view dataset) const override;
  std::vector<int64_t> wholes(std::string_view dataset, Range positions) const override;
  std::vector<int8_t> bytes(std::string_view dataset, Range positions) const override;
  std::vector<double> reals(std::string_view dataset, Range positions) const override;
  std::vector<std::string> texts(std::string_view dataset, Range positions) const override;

  const int64_t number;  // which no other reader has

 private:
  std::shared_ptr<const Result> result_;
  const Sweep& sweep_;
};

}  // namespace parlour
