// Random bytes never pass a checksum, so the input is cut into pieces that are framed as sound
// records. Each piece is a kind, a length and that many bytes; kind 0 is damage, written unframed.
#include <sys/mman.h>

#include "core/errors.hpp"
#include "fuzz/fuzzing.hpp"
#include "journal/index.hpp"
#include "journal/reader.hpp"

namespace parlour::testing {
namespace {

std::string journal_of(std::string_view input, const JournalHeader& header) {
  std::string bytes;
  while (input.size() >= 2) {
    const int kind = input[0] & 3;
    const std::string payload(input.substr(2, static_cast<uint8_t>(input[1])));
    input.remove_prefix(2 + payload.size());
    bytes += kind == 0 ? payload
                       : Record{static_cast<RecordKind>(kind), header.identity(), payload}.framed();
  }
  return bytes;
}

void fuzz(std::string_view input) {
  static const Path path = "/proc/self/fd/" + std::to_string(memfd_create("journal", 0));
  static const JournalHeader header{"seed = 0", {{"a", "game.sample", 1, 1, 60}}};
  File(path, File::for_writing).append(journal_of(input, header));
  try {
    read_header(path);
    const Recovered found = recover(path, header, [] {});
    require(found.whole_blocks() >= 0 && found.whole_blocks() <= 60, "each block counts once");
    const Record saved = found.progress.record(header.identity());
    require(Progress::of(saved.payload, header).record(header.identity()).payload == saved.payload,
            "recovered progress reads back");
  } catch (const Failure&) {
    return;
  }
}

}  // namespace
}  // namespace parlour::testing

PARLOUR_FUZZ_TARGET(parlour::testing::fuzz)
