#include "fleet/io/detail/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "fleet/io/detail/shelf.hpp"

namespace fleet::io::detail {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

bool write_fully(int descriptor, std::string_view text) {
  if (descriptor < 0) return false;
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// Devices and pipes cannot be replaced by renaming.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         fs::is_other(path, ignored);
}

[[noreturn]] void refuse_write(const std::string& path, const std::string& cause) {
  throw Error({path}, "cannot write: " + cause);
}

std::string read_from_disk(const std::string& path, const Location& named_at) {
  constexpr std::size_t largest = std::size_t{256} << 20U;
  const auto refuse = [&](const std::string& cause) {
    if (named_at.file.empty()) return Error({path}, "cannot read: " + cause);
    return Error(named_at, fmt::format("cannot read '{}': {}", path, cause));
  };
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.number() < 0) throw refuse(last_system_error());
  std::string content;
  std::array<char, 65536> block{};
  while (true) {
    const ssize_t got = ::read(file.number(), block.data(), block.size());
    if (got == 0) return content;
    if (got < 0 && errno != EINTR) throw refuse(last_system_error());
    if (got > 0) content.append(block.data(), static_cast<std::size_t>(got));
    if (content.size() > largest) throw refuse("it is past the limit of 256 MiB");
  }
}

}  // namespace

std::string read_file(const std::string& path, const Location& named_at) {
  const auto read = [&] { return read_from_disk(path, named_at); };
  Shelf* const shelf = Shelf::current();
  const auto held = shelf != nullptr ? shelf->file(path, read) : std::nullopt;
  return held ? std::string(*held) : read();
}

void write_file(const std::string& path, std::string_view content) {
  if (path == "-") return write_standard_output(content);
  if (is_stream(path)) {
    const Descriptor stream(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!write_fully(stream.number(), content)) refuse_write(path, last_system_error());
    return;
  }
  std::error_code unresolved;
  fs::path target = fs::weakly_canonical(path, unresolved);  // Writes through a symbolic link.
  if (unresolved) target = path;
  const fs::path draft =
      target.parent_path() / fmt::format(".{}.{}.tmp", target.filename().string(), ::getpid());
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  struct stat earlier {};
  if (file.number() >= 0 && ::stat(target.c_str(), &earlier) == 0) {
    ::fchmod(file.number(), earlier.st_mode & 0777U);
  }
  if (!write_fully(file.number(), content) || ::fsync(file.number()) != 0 ||
      ::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string cause = last_system_error();
    ::unlink(draft.c_str());
    refuse_write(path, cause);
  }
}

void check_writable(const std::string& path) {
  if (path == "-" || is_stream(path)) return;
  if (is_folder(path)) refuse_write(path, "it is a folder");
  if (::access(beside(path, ".").c_str(), W_OK) != 0) refuse_write(path, last_system_error());
}

void write_standard_output(std::string_view text) {
  if (!write_fully(STDOUT_FILENO, text)) refuse_write("standard output", last_system_error());
}

bool is_file(const std::string& path) {
  Shelf* const shelf = Shelf::current();
  if (const auto known = shelf != nullptr ? shelf->is_file(path) : std::nullopt) return *known;
  std::error_code ignored;
  return fs::exists(path, ignored) && !is_folder(path);
}

bool is_folder(const std::string& path) {
  Shelf* const shelf = Shelf::current();
  if (const auto known = shelf != nullptr ? shelf->is_folder(path) : std::nullopt) return *known;
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::string beside(const std::string& file, const std::string& path) {
  return (fs::path(file).parent_path() / path).string();
}

std::vector<std::string> files_below(const std::string& folder) {
  Shelf* const shelf = Shelf::current();
  if (const auto known = shelf != nullptr ? shelf->files_below(folder) : std::nullopt)
    return *known;
  std::vector<std::string> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!is_folder(entry->path().string())) {
      files.push_back(entry->path().string());
    }
  }
  if (failure) throw Error({folder}, "cannot list: " + failure.message());
  std::sort(files.begin(), files.end());
  if (shelf != nullptr) shelf->note_listing(folder, files);
  return files;
}

std::optional<std::string_view> embedded(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.content;
  }
  return std::nullopt;
}

}  // namespace fleet::io::detail
