#include "engine/communicator.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "system/stop.hpp"

namespace parlour {

void Communicator::gather(std::span<const std::byte> own, std::span<std::byte> all) {
  std::ranges::copy(own, all.begin());
}

void Communicator::scatter(std::span<const std::byte> all, std::span<std::byte> own) {
  std::ranges::copy(all, own.begin());
}

void Communicator::add_up(std::initializer_list<std::span<double>> lists) {
  std::vector<double> all;
  for (const std::span<double> list : lists) all.insert(all.end(), list.begin(), list.end());
  all = sum(std::move(all));
  std::span<const double> rest = all;
  for (const std::span<double> list : lists) {
    std::ranges::copy(rest.first(list.size()), list.begin());
    rest = rest.subspan(list.size());
  }
}

void Communicator::together(const std::function<void()>& step) {
  if (size == 1) return step();

  enum Fault { none, bad_input, failure, stopped };
  std::vector<double> faults(size, none);
  std::string message;
  try {
    step();
  } catch (const Stopped&) {
    faults[rank] = stopped;
  } catch (const BadInput& fault) {
    faults[rank] = bad_input;
    message = fault.what();
  } catch (const std::exception& fault) {
    faults[rank] = failure;
    message = cause_of(fault);
  }
  if (!is_lead()) message.insert(0, "rank " + std::to_string(rank) + ": ");

  faults = sum(std::move(faults));
  const auto first = std::ranges::find_if(faults, [](double fault) { return fault > 0; });
  if (first == faults.end()) return;
  message = broadcast(message, static_cast<int>(first - faults.begin()));
  has_shared_a_fault_ = true;
  const auto kind = static_cast<Fault>(static_cast<int>(*first));
  if (kind == stopped) throw Stopped();
  if (kind == bad_input) throw BadInput(message);
  throw Failure(message);
}

void Communicator::on_lead(const std::function<void()>& step) {
  together([&] {
    if (is_lead()) step();
  });
}

}  // namespace parlour
