#include "analysis/parallel.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "util/cores.hpp"

namespace fleet::study {
namespace {

using Task = std::function<void(std::size_t, Stop&)>;

class ThreadPool {
 public:
  ThreadPool(std::size_t count, const Task& task) : count_(count), task_(task), first_failed_(count) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() {
    stop_.request();
    for (std::thread& thread : threads_) thread.join();
  }

  void start(std::size_t threads) {
    for (std::size_t each = 0; each < threads; ++each) threads_.emplace_back([this] { serve(); });
  }

  /// Waits a tenth of a second at most.
  bool finished() {
    std::unique_lock lock(mutex_);
    return left_.wait_for(lock, std::chrono::milliseconds(100),
                          [&] { return gone_ == threads_.size(); });
  }

  [[nodiscard]] std::size_t done() const { return done_; }

  void pass_on_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void serve() {
    for (std::size_t index = next_++; index < count_ && !stop_.requested(); index = next_++) {
      try {
        task_(index, stop_);
        ++done_;
      } catch (...) {
        next_ = count_;
        const std::scoped_lock lock(mutex_);
        if (index < first_failed_) failure_ = std::current_exception();
        first_failed_ = std::min(first_failed_, index);
      }
    }
    const std::scoped_lock lock(mutex_);
    ++gone_;
    left_.notify_one();
  }

  const std::size_t count_;
  const Task& task_;
  Stop stop_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::mutex mutex_;
  std::condition_variable left_;
  std::size_t gone_ = 0;
  std::size_t first_failed_;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

}  // namespace

void parallel_for(std::size_t count, const Work& work, const Task& task) {
  ThreadPool pool(count, task);
  pool.start(std::min<std::size_t>(count, work.threads == 0 ? io::usable_cores() : work.threads));
  for (bool finished = false; !finished;) {
    finished = pool.finished();
    if (finished) pool.pass_on_failure();
    if (work.progress && !work.progress(pool.done(), count)) throw Cancelled();
  }
}

}  // namespace fleet::study
