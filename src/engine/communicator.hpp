#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "system/places.hpp"

namespace parlour {

// The processes that share a run: by default, this one alone. All of them must make the same calls,
// in the same order, from one thread at a time.
class Communicator {
 public:
  virtual ~Communicator() = default;

  int rank = 0;
  int size = 1;
  // These three count all the ranks of the launch, whichever run they share.
  int ranks_on_node = 1;
  double processor_share = 1;  // of the processors that it may use, the share that is its own
  Places own_places = places();

  bool is_lead() const { return rank == 0; }

  // From now on it holds those of its ranks that gave the same number, which is not negative.
  virtual void split(int /*group*/) {}

  // Element by element, over all ranks.
  virtual std::vector<double> sum(std::vector<double> values) { return values; }
  virtual std::string broadcast(std::string bytes, int /*from_rank*/) { return bytes; }

  // Replaces each number by its sum over all ranks, in one exchange.
  void add_up(std::initializer_list<std::span<double>> lists);

  // The lead alone calls `answer`, with all ranks' questions, and each rank gets its own answer.
  // Both types are plain data.
  template <class Question, class Answer>
  Answer ask_lead(const Question& own,
                  const std::function<std::vector<Answer>(std::span<const Question>)>& answer) {
    std::vector<Question> questions(is_lead() ? size : 0);
    gather(as_bytes(std::span(&own, 1)), as_writable_bytes(std::span(questions)));
    const std::vector<Answer> answers = is_lead() ? answer(questions) : std::vector<Answer>();
    Answer given;
    scatter(as_bytes(std::span(answers)), as_writable_bytes(std::span(&given, 1)));
    return given;
  }

  // If `step` throws on any rank, every rank throws the first such rank's exception.
  void together(const std::function<void()>& step);
  // The same, for a step that is the lead's alone.
  void on_lead(const std::function<void()>& step);

  // Whether a fault that is now being thrown is known to all the ranks.
  bool is_fault_shared() const { return size == 1 || has_shared_a_fault_; }
  // Ends every rank of the launch at once, since the others would wait for this one for ever.
  virtual void abandon(int /*exit_status*/) {}

 private:
  // `all` is empty except on the lead.
  virtual void gather(std::span<const std::byte> own, std::span<std::byte> all);
  virtual void scatter(std::span<const std::byte> all, std::span<std::byte> own);

  bool has_shared_a_fault_ = false;
};

}  // namespace parlour
