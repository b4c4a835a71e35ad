#pragma once

#include <set>
#include <string>
#include <string_view>

namespace parlour {

// What a run takes from earlier results, each of which is named by its fingerprint. Blocks hold
// less for what is taken, so work with one list can never be joined to work with another.
struct ReuseList {
  struct Taking {
    std::string sweep;
    std::string file;
    std::string their_sweep;
    bool infers = false;  // EarlierPoint::may_infer

    auto operator<=>(const Taking&) const = default;
  };

  std::set<Taking> takings;
  std::set<std::string> superseded;  // the files of which the run's result will hold everything

  bool empty() const { return takings.empty() && superseded.empty(); }
  bool has(const std::string& file) const;
  bool operator==(const ReuseList&) const = default;

  // A journal's identity hashes this text, so its form is frozen.
  std::string text() const;
  static ReuseList of(std::string_view text);
};

}  // namespace parlour
