#include "workers.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>

#include "simd.h"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace slrmle {
namespace {

struct Stopped : std::exception {};

constexpr std::chrono::milliseconds kCheckInterval{50};

pid_t threaded_process = 0;

// Linux marks a process that has forked and not gone on to run a new program:
// see PF_FORKNOEXEC among the flags in proc(5). Elsewhere there is no such
// file, and the usual runtime, LLVM's, survives a fork.
bool is_forked_child() {
  constexpr unsigned kForkedWithoutExec = 0x40;
  std::string line;
  std::getline(std::ifstream("/proc/self/stat"), line);
  // The flags are the seventh field after the program's name.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int i = 0; i < 6; ++i) {
    fields >> skipped;
  }
  unsigned flags = 0;
  fields >> flags;
  return (flags & kForkedWithoutExec) != 0;
}

}  // namespace

void Workers::checkpoint() {
  if (stopped_.load(std::memory_order_relaxed)) {
    throw Stopped();
  }
  if (std::this_thread::get_id() != owner_) {
    return;
  }
  const Clock::time_point now = Clock::now();
  if (now - last_check_ >= kCheckInterval) {
    last_check_ = now;
    check_interrupt_();
  }
}

void Workers::run(std::size_t count,
                  const std::function<void(std::size_t)>& task) {
  if (count == 1) {
    task(0);
    return;
  }
  std::atomic<std::size_t> next{0};
  const auto take_tasks = [&] {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        checkpoint();
        task(i);
      }
    } catch (...) {
      if (!stopped_.exchange(true)) {
        failure_ = std::current_exception();
      }
    }
  };
  const auto team = static_cast<int>(std::min(threads(), count));
  if (team > 1) {
    SLRMLE_OMP(parallel num_threads(team))
    take_tasks();
  } else {
    take_tasks();
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

void Workers::run_ranges(
    std::size_t count, std::size_t size,
    const std::function<void(std::size_t, std::size_t)>& task) {
  run(divide_up(count, size),
      [&](std::size_t i) { task(i * size, std::min(count, (i + 1) * size)); });
}

int default_threads() {
#ifdef _OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

int allowed_threads(int wanted) {
#ifdef _OPENMP
  // OpenMP ends the process when it cannot start a thread.
  const int limit = std::min(omp_get_thread_limit(), 4 * omp_get_num_procs());
#else
  const int limit = 1;
#endif
  return getpid() == threaded_process ? std::min(wanted, limit) : 1;
}

void allow_threads_in_this_process() {
  threaded_process = is_forked_child() ? 0 : getpid();
}

}  // namespace slrmle
