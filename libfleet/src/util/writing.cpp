// Writing files and standard output.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

#include "util/descriptor.hpp"
#include "util/files.hpp"

namespace fleet::io {
namespace {

// Signals and standard output belong to the whole process.
std::atomic<int> signal_delays = 0;
std::atomic<int> delayed_signal = 0;
std::atomic<bool> holds_output_errors = false;
std::atomic<int> output_error = 0;

bool write_fully(int descriptor, std::string_view text) {
  if (descriptor < 0) return false;
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// Fills a new file that is to take the place of `target`.
bool fill(const Descriptor& file, const std::filesystem::path& target, std::string_view content) {
  struct stat earlier {};
  if (file.number() >= 0 && ::stat(target.c_str(), &earlier) == 0) {
    ::fchmod(file.number(), earlier.st_mode & 0777U);
  }
  return write_fully(file.number(), content) && ::fsync(file.number()) == 0;
}

/// The file gets its name only once it is whole, so not even SIGKILL leaves half of one. Not every
/// file system can do that: NFS cannot.
bool write_unnamed(const std::filesystem::path& draft, const std::filesystem::path& target,
                   std::string_view content) {
  const Descriptor file(::open(beside(draft, ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  return fill(file, target, content) &&
         ::linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file.number()).c_str(), AT_FDCWD,
                  draft.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool write_named(const std::filesystem::path& draft, const std::filesystem::path& target,
                 std::string_view content) {
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  return fill(file, target, content);
}

}  // namespace

WriteError::WriteError(const std::string& path, int error_number)
    : Error({path}, "cannot write: " + std::generic_category().message(error_number)),
      number(error_number) {}

void write_file(const std::string& path, std::string_view content) {
  if (path == "-") return write_standard_output(content);
  if (is_stream(path)) {
    const Descriptor stream(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!write_fully(stream.number(), content)) throw WriteError(path, errno);
    return;
  }
  std::error_code unresolved;
  std::filesystem::path target = std::filesystem::weakly_canonical(path, unresolved);
  if (unresolved) target = path;
  const std::filesystem::path draft =
      target.parent_path() / fmt::format(".{}.{}.tmp", target.filename().string(), ::getpid());
  const SignalDelay delay;
  if ((write_unnamed(draft, target, content) || write_named(draft, target, content)) &&
      ::rename(draft.c_str(), target.c_str()) == 0) {
    return;
  }
  const int failure = errno;
  ::unlink(draft.c_str());
  throw WriteError(path, failure);
}

void check_writable(const std::string& path) {
  if (is_folder(path)) throw Error({path}, "cannot write: it is a folder");
  if (::access(beside(path, ".").c_str(), W_OK) != 0) throw WriteError(path, errno);
}

void write_standard_output(std::string_view text) {
  if (output_error != 0 || write_fully(STDOUT_FILENO, text)) return;
  if (!holds_output_errors) throw WriteError("standard output", errno);
  output_error = errno;
}

void hold_output_errors() { holds_output_errors = true; }

void throw_held_output_error() {
  if (output_error != 0) throw WriteError("standard output", output_error);
}

SignalDelay::SignalDelay() { ++signal_delays; }

SignalDelay::~SignalDelay() {
  if (--signal_delays == 0 && delayed_signal != 0) end_by_signal(delayed_signal);
}

void end_by_signal(int number) {
  delayed_signal = number;
  if (signal_delays > 0) return;
  struct sigaction usual {};
  usual.sa_handler = SIG_DFL;
  ::sigaction(number, &usual, nullptr);
  static_cast<void>(std::raise(number));
}

}  // namespace fleet::io
