// TOML and --set in, checked sweeps out. Every fault in them is a BadInput.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "study/sweep.hpp"

namespace parlour {

// Texts, or lists of them, for the file's root. They are no part of a config's identity.
using Metadata = std::map<std::string, std::variant<std::string, std::vector<std::string>>>;

struct Config {
  int64_t seed = 0;
  std::string output;         // empty unless given
  std::vector<Sweep> sweeps;  // sorted by name, since the order of keys does not count
  Metadata metadata;
  bool has_metadata_table = false;  // though it may be empty
  bool is_seed_edited = false;      // by --set

  // Whether some sweep draws its samples with `seed`, and not with seeds of its own.
  bool uses_seed() const;
};

struct ConfigEdits {
  std::vector<std::string> set;   // KEY=VALUE
  std::vector<std::string> only;  // names of sweeps
};

// `source` names the text in messages.
Config parse_config(std::string_view text, std::string_view source, const Studies& studies,
                    const ConfigEdits& edits = {});

// Refuses what is nearly always a slip. A file may hold such a config, so it is for new work alone.
void refuse_slips(const Config& config);

// The path "-" is standard input.
std::string read_config_bytes(const std::filesystem::path& path);
std::string config_name(const std::filesystem::path& path);

// The resolved config, less `output` and `[metadata]`, as TOML that runs as it is. Two configs are
// the same exactly when these texts are equal.
std::string resolved_text(const Config& config);

// Empty if they are the same. Otherwise the first key that differs, with both values:
// "sweep.towers.layers is 18 there and 24 here".
std::optional<std::string> first_difference(const Config& there, const Config& here);

}  // namespace parlour
