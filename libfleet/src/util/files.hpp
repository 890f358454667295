#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/file_system.hpp"

// The disk itself. Inputs are read, and outputs written, through a `FileSystem`.
namespace fleet::io {

/// A file or a stretch of one; "-" is standard input.
std::unique_ptr<Bytes> file_bytes(const std::string& path, std::uint64_t offset = 0,
                                  std::uint64_t size = UINT64_MAX);
/// `content` must outlive the stream.
std::unique_ptr<Bytes> memory_bytes(std::string_view content);
/// Stops once it has more than `most`.
std::string read_all(Bytes& bytes, std::size_t most);
/// A whole small file.
std::string read_file(const std::string& path);

bool is_file(const std::string& path);
bool is_folder(const std::string& path);
/// Standard output, a device or a pipe, which is written to and never replaced.
bool is_stream(const std::string& path);
std::string file_identity(const std::string& path);
/// `path` as seen from the folder that holds `file`.
std::string beside(const std::string& file, const std::string& path);
std::vector<std::string> files_below(const std::string& folder);
/// Whether it is a summary, a page, a JUnit file or a sweep's rows. `files_below` leaves those out.
bool is_result(const std::string& path);
/// Throws for what a folder may hold but cannot be read: a pipe, or a link that leads nowhere.
void require_plain_file(const std::string& path);

class WriteError : public Error {
 public:
  WriteError(const std::string& path, int error_number);

  int number;  ///< From `errno`.
};

/// Replaces `path` in one step, so a kill or a full disk leaves the earlier file whole.
void write_file(const std::string& path, std::string_view content);
/// Throws now if `write_file` would have nowhere to write, before any long work is done.
void check_writable(const std::string& path);

/// Throws on a full disk or a closed pipe.
void write_standard_output(std::string_view text);
/// For a command that still has files to write: a failure of standard output waits until
/// `throw_held_output_error`, and what comes after it is dropped.
void hold_output_errors();
void throw_held_output_error();

/// While one lasts, `end_by_signal` waits, so that a temporary file can be renamed or removed.
class SignalDelay {
 public:
  SignalDelay();
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay();
};

/// A signal handler: it ends the process as the signal would have.
void end_by_signal(int number);

struct EmbeddedFile {
  std::string_view path;  ///< From the root of the source tree: "policies/default.yaml".
  std::string_view content;
};

/// The files that the build puts into the binary, sorted by path.
const std::vector<EmbeddedFile>& embedded_files();
std::optional<std::string_view> embedded(std::string_view path);

}  // namespace fleet::io
