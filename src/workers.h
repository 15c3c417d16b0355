// Runs numbered tasks on OpenMP threads. Callers cut their tasks by the shape
// of the data alone, so results do not depend on the number of threads.
#ifndef SLRMLE_WORKERS_H
#define SLRMLE_WORKERS_H

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>

namespace slrmle {

inline std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

class Workers {
 public:
  // `check_interrupt` throws to stop the work. Only the constructing thread
  // calls it.
  Workers(int threads, void (*check_interrupt)())
      : threads_(threads), check_interrupt_(check_interrupt) {}

  std::size_t threads() const { return static_cast<std::size_t>(threads_); }

  // Calls task(0) to task(count - 1), then rethrows the first exception.
  void run(std::size_t count, const std::function<void(std::size_t)>& task);

  // Calls task(begin, end) on consecutive ranges of `size` that cover `count`.
  void run_ranges(std::size_t count, std::size_t size,
                  const std::function<void(std::size_t, std::size_t)>& task);

  // A long task calls this often. It throws once the work is to stop.
  void checkpoint();

 private:
  using Clock = std::chrono::steady_clock;

  int threads_;
  void (*check_interrupt_)();
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point last_check_;
  std::atomic<bool> stopped_{false};
  std::exception_ptr failure_;
};

// OpenMP's default, which honours OMP_NUM_THREADS.
int default_threads();

// `wanted`, cut down to what OMP_THREAD_LIMIT and the build allow.
int allowed_threads(int wanted);

// OpenMP's threads do not survive a fork, and a child that waits for them
// hangs. Only the process that last made this call starts any, and not if it is
// itself a child, which may have inherited another library's threads.
void allow_threads_in_this_process();

}  // namespace slrmle

#endif
