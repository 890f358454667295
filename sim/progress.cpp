#include "progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "util/files.hpp"
#include "util/text.hpp"

namespace fleetsim {
namespace {

std::atomic<int>& caught_signal() {
  static std::atomic<int> number = 0;
  return number;
}

void handle(std::initializer_list<int> numbers, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  for (const int number : numbers) {
    struct sigaction before {};
    ::sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) ::sigaction(number, &action, nullptr);  // As under nohup.
  }
}

void redraw(const std::string& line) {
  static_cast<void>(std::fputs(('\r' + line + "\x1b[K").c_str(), stderr));
}

}  // namespace

study::Work ProgressLine::work(const Arguments& arguments) {
  return {arguments.threads(), [this](std::size_t done, std::size_t total) {
            show(done, total);
            return caught_signal() == 0;
          }};
}

void ProgressLine::show(std::size_t done, std::size_t total) {
  using namespace std::chrono;
  if (done == total || ::isatty(STDERR_FILENO) != 1) return wipe();
  std::string line = fmt::format("{} of {} ({}%)", io::grouped(static_cast<double>(done)),
                                 io::grouped(static_cast<double>(total)), 100 * done / total);
  if (done > 0) {
    const auto left = (steady_clock::now() - began_) / done * (total - done);
    line += ", about " +
            io::duration_in_words((duration_cast<seconds>(left).count() + 1) * fleet::second) +
            " left";
  }
  redraw(line);
  shown_ = true;
}

void ProgressLine::wipe() {
  if (shown_) redraw("");
  shown_ = false;
}

void finish_writes_on_signals() {
  handle({SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU}, io::end_by_signal);
}

void catch_interrupts() {
  handle({SIGINT, SIGTERM, SIGHUP}, [](int number) {
    if (caught_signal().exchange(number) != 0) io::end_by_signal(number);
  });
}

void pass_on_interrupt() {
  if (caught_signal() != 0) io::end_by_signal(caught_signal());
}

}  // namespace fleetsim
