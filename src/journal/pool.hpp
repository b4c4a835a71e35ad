#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>

namespace parlour {

// Things that a thread borrows for a moment, so that it holds no lock while it uses one. A new one
// is needed only when all are out, so there are as many as have been in use at once.
template <class Thing>
class Pool {
 public:
  using Things = std::deque<std::shared_ptr<Thing>>;

  // With that many out, the next thread waits.
  explicit Pool(int most) : most_(most) {}

  // `use` gets a null pointer to fill if none is free. What it leaves there goes back to the pool,
  // even if it throws.
  template <class Use>
  void borrow(const Use& use) {
    Loan loan(*this);
    use(loan.thing);
  }

  // Empties it, once all that are out have come back.
  Things take_all() {
    std::unique_lock lock(mutex_);
    is_recalled_ = true;
    changed_.wait(lock, [&] { return out_ == 0; });
    is_recalled_ = false;
    changed_.notify_all();
    return std::exchange(free_, {});
  }

 private:
  struct Loan {
    explicit Loan(Pool& lender) : pool(lender) {
      std::unique_lock lock(pool.mutex_);
      pool.changed_.wait(lock, [&] { return !pool.is_recalled_ && pool.out_ < pool.most_; });
      ++pool.out_;
      if (pool.free_.empty()) return;
      thing = std::move(pool.free_.front());
      pool.free_.pop_front();
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      std::unique_lock lock(pool.mutex_);
      if (thing) pool.free_.push_back(std::move(thing));
      --pool.out_;
      const bool is_recalled = pool.is_recalled_;
      lock.unlock();
      is_recalled ? pool.changed_.notify_all() : pool.changed_.notify_one();
    }

    Pool& pool;
    std::shared_ptr<Thing> thing;
  };

  const int most_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Things free_;
  int out_ = 0;
  bool is_recalled_ = false;
};

}  // namespace parlour
