#include "engine/open.hpp"

#include "core/errors.hpp"
#include "journal/reader.hpp"

namespace parlour {
namespace {

[[noreturn]] void explain_why_no_result(const Path& path) {
  const std::string name = path.string();
  if (!exists(path) && exists(Path(name + ".partial"))) {
    throw Failure(name + " is not finished; run the same command again to carry on");
  }
  if (!exists(path)) throw Failure("cannot read " + name + ": No such file or directory");
  if (!read_header(path)) {
    throw Failure(name + (path.extension() == ".partial" ? " holds no saved progress"
                                                         : " is not a Parlour result file"));
  }
  if (is_directory(path)) {
    throw Failure(name + " is an unfinished run, not a result; run the same command to carry on");
  }
  throw Failure(name + " is one shard's part, not a result; join the parts with `parlour merge`");
}

}  // namespace

ResultFile open_result(const Path& path) {
  if (!is_hdf5(path)) explain_why_no_result(path);
  return ResultFile(path);
}

Config config_of(const ResultFile& file, const Studies& studies) {
  return parse_config(file.config_text(), file.path().string() + ":/config", studies);
}

}  // namespace parlour
