// Reading and listing the disk.
#include "util/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>

#include "util/descriptor.hpp"

namespace fleet::io {
namespace {

namespace fs = std::filesystem;

class FileBytes final : public Bytes {
 public:
  FileBytes(const std::string& path, std::uint64_t offset, std::uint64_t size)
      : file_(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)),
        left_(size) {
    if (file_.number() < 0) refuse();
    if (offset > 0 && ::lseek(file_.number(), static_cast<off_t>(offset), SEEK_SET) < 0) left_ = 0;
  }

  std::size_t read(char* into, std::size_t size) override {
    while (true) {
      const ssize_t got = ::read(file_.number(), into, std::min<std::uint64_t>(size, left_));
      if (got >= 0) {
        left_ -= got;
        return static_cast<std::size_t>(got);
      }
      if (errno != EINTR) refuse();
    }
  }

 private:
  [[noreturn]] static void refuse() {
    throw Error("cannot read: " + std::generic_category().message(errno));
  }

  Descriptor file_;
  std::uint64_t left_;
};

class MemoryBytes final : public Bytes {
 public:
  explicit MemoryBytes(std::string_view content) : rest_(content) {}

  std::size_t read(char* into, std::size_t size) override {
    const std::size_t got = rest_.copy(into, size);
    rest_.remove_prefix(got);
    return got;
  }

 private:
  std::string_view rest_;
};

/// What the folder holds, in order of name and without what is hidden.
std::set<fs::path> entries_of(const fs::path& folder) {
  std::set<fs::path> entries;
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (!entry->path().filename().string().starts_with('.')) entries.insert(entry->path());
  }
  if (failure) throw Error({folder}, "cannot list: " + failure.message());
  return entries;
}

}  // namespace

std::unique_ptr<Bytes> file_bytes(const std::string& path, std::uint64_t offset,
                                  std::uint64_t size) {
  return std::make_unique<FileBytes>(path, offset, size);
}

std::unique_ptr<Bytes> memory_bytes(std::string_view content) {
  return std::make_unique<MemoryBytes>(content);
}

std::string read_all(Bytes& bytes, std::size_t most) {
  std::string all;
  std::string block(65536, '\0');
  for (std::size_t got = 1; got > 0 && all.size() <= most; all.append(block, 0, got)) {
    got = bytes.read(block.data(), block.size());
  }
  return all;
}

std::string read_file(const std::string& path) try {
  constexpr std::size_t largest = std::size_t{256} << 20U;
  std::string content = read_all(*file_bytes(path), largest);
  if (content.size() > largest) throw Error("cannot read: it is past the limit of 256 MiB");
  return content;
} catch (const Error& error) {
  throw Error({path}, error.cause());
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) && !is_folder(path);
}

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         fs::is_other(path, ignored);
}

bool is_result(const std::string& path) {
  std::error_code ignored;
  std::string opening(512, '\0');
  if (fs::is_regular_file(path, ignored)) std::ifstream(path).read(opening.data(), 512);
  const auto has = [&](const char* text) { return opening.find(text) != std::string::npos; };
  return opening.starts_with("{\n  \"policy\": \"") || opening.starts_with("run,input,") ||
         (opening.starts_with("<!doctype html>") && has("default-src 'none'")) ||
         (opening.starts_with("<?xml") && has("fleetsim check"));
}

void require_plain_file(const std::string& path) {
  std::error_code ignored;
  if (is_stream(path)) throw Error({path}, "it is a pipe or a device, so it is read only if named");
  if (fs::is_symlink(path, ignored) && !is_file(path)) {
    throw Error({path}, "cannot read: the link leads nowhere");
  }
}

std::string file_identity(const std::string& path) {
  struct stat status {};
  if ((path == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) == 0) {
    return fmt::format("{}:{}", status.st_dev, status.st_ino);
  }
  std::error_code unresolved;
  const fs::path place = fs::weakly_canonical(fs::absolute(path, unresolved), unresolved);
  return unresolved ? path : place.string();
}

std::string beside(const std::string& file, const std::string& path) {
  return (fs::path(file).parent_path() / path).string();
}

std::vector<std::string> files_below(const std::string& folder) {
  std::vector<std::string> files;
  std::set<std::string> entered;
  // Linked folders wait for the real ones, so that a file goes by its own path where it has one.
  std::set<std::pair<bool, fs::path>> waiting{{false, folder}};
  while (!waiting.empty()) {
    const fs::path next = waiting.extract(waiting.begin()).value().second;
    if (!entered.insert(file_identity(next)).second) continue;
    for (const fs::path& entry : entries_of(next)) {
      if (is_folder(entry)) {
        waiting.emplace(fs::is_symlink(entry), entry);
      } else if (!is_result(entry)) {
        files.push_back(entry);
      }
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::optional<std::string_view> embedded(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.content;
  }
  return std::nullopt;
}

}  // namespace fleet::io
