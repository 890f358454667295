#include "work_options.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "fleet/io/detail/text.hpp"

namespace fleetsim {
namespace {

std::atomic<int>& caught_signal() {
  static std::atomic<int> number = 0;
  return number;
}

void redraw(const std::string& line) {
  static_cast<void>(std::fputs(('\r' + line + "\x1b[K").c_str(), stderr));
}

}  // namespace

Options work_options() { return {{"threads", "N", "Runs at a time (default: one for each core)"}}; }

fleet::study::Work ProgressLine::work(const Arguments& arguments) {
  return {static_cast<unsigned>(arguments.integer("threads", 1, 1024).value_or(0)),
          [this](std::size_t done, std::size_t total) {
            show(done, total);
            return caught_signal() == 0;
          }};
}

void ProgressLine::show(std::size_t done, std::size_t total) {
  using namespace std::chrono;
  namespace text = fleet::io::detail;
  if (done == total || ::isatty(STDERR_FILENO) != 1) return wipe();
  std::string line = fmt::format("{} of {} ({}%)", text::grouped(static_cast<double>(done)),
                                 text::grouped(static_cast<double>(total)), 100 * done / total);
  if (done > 0) {
    const auto left = (steady_clock::now() - began_) / done * (total - done);
    line += ", about " +
            text::duration_in_words((duration_cast<seconds>(left).count() + 1) * fleet::second) +
            " left";
  }
  redraw(line);
  shown_ = true;
}

void ProgressLine::wipe() {
  if (shown_) redraw("");
  shown_ = false;
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int number) { caught_signal() = number; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    ::sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN) ::sigaction(number, &action, nullptr);  // As under nohup.
  }
}

void pass_on_interrupt() {
  if (caught_signal() != 0) static_cast<void>(std::raise(caught_signal()));
}

}  // namespace fleetsim
