#include "fleet/io/file_system.hpp"

#include <fmt/core.h>
#include <lzma.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <set>

#include "fleet/kernel/hash.hpp"
#include "util/files.hpp"

namespace fleet::io {
namespace {

std::uint64_t checksum(std::string_view bytes, std::uint64_t so_far) {
  return lzma_crc64(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), so_far);
}

[[noreturn]] void refuse_overwrite(const std::string& output, const std::string& input) {
  throw Error({output}, "it would overwrite the input " + input);
}

}  // namespace

struct FileSystem::State {
  class Stream;

  /// Null unless the file is in memory. Its errors carry no location.
  const std::string* held(const std::string& path) {
    const std::scoped_lock lock(mutex);
    if (const auto found = contents.files.find(path); found != contents.files.end()) {
      return &found->second;
    }
    if (disk == Disk::hidden) throw Error("cannot read: it was not sent to this worker");
    if (disk == Disk::read) return nullptr;
    return &contents.files.emplace(path, read_all(*file_bytes(path), SIZE_MAX)).first->second;
  }

  /// Where the checksum of a file goes; null if it has been read before.
  std::atomic<std::uint64_t>* begin_reading(const std::string& identity, bool whole) {
    const std::scoped_lock lock(mutex);
    if (whole) documents.insert(identity);
    return read.insert(identity).second ? &checksums.emplace_back(0) : nullptr;
  }

  std::mutex mutex;
  Contents contents;
  std::atomic<Disk> disk = Disk::read;
  std::atomic<bool> abandoned = false;
  std::atomic<bool> digests_streams = false;
  std::deque<std::atomic<std::uint64_t>> checksums;
  // By identity:
  std::set<std::string> read;
  std::set<std::string> documents;
  std::map<std::string, std::string> inputs;    ///< To its path.
  std::map<std::string, std::string> expected;  ///< Likewise.
  std::map<std::string, std::string> outputs;   ///< To its option.
};

class FileSystem::State::Stream final : public Bytes {
 public:
  Stream(std::shared_ptr<State> state, std::unique_ptr<Bytes> bytes,
         std::atomic<std::uint64_t>* sum)
      : state_(std::move(state)), bytes_(std::move(bytes)), sum_(sum) {}

  std::size_t read(char* into, std::size_t size) override {
    // Not an `Error`, which --skip-bad would pass over.
    if (state_->abandoned) throw std::runtime_error("interrupted");
    const std::size_t got = bytes_->read(into, size);
    if (sum_ != nullptr) *sum_ = checksum({into, got}, *sum_);
    return got;
  }

 private:
  std::shared_ptr<State> state_;
  std::unique_ptr<Bytes> bytes_;
  std::atomic<std::uint64_t>* sum_;
};

FileSystem::FileSystem() : state_(std::make_shared<State>()) {}

FileSystem::FileSystem(Contents contents, Disk disk) : FileSystem() {
  state_->contents = std::move(contents);
  state_->disk = disk;
}

bool FileSystem::in_memory(const std::string& path) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->contents.files.contains(path);
}

bool FileSystem::is_file(const std::string& path) const {
  return in_memory(path) || (state_->disk != Disk::hidden && io::is_file(path));
}

bool FileSystem::is_folder(const std::string& path) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->contents.folders.contains(path) ||
         (state_->disk != Disk::hidden && io::is_folder(path));
}

std::vector<std::string> FileSystem::files_below(const std::string& folder) const {
  const std::scoped_lock lock(state_->mutex);
  auto& folders = state_->contents.folders;
  if (const auto found = folders.find(folder); found != folders.end()) return found->second;
  std::vector<std::string> files = io::files_below(folder);
  if (state_->disk == Disk::keep) folders.emplace(folder, files);
  return files;
}

std::string FileSystem::identity(const std::string& path) const {
  return state_->disk == Disk::hidden ? path : file_identity(path);
}

std::string FileSystem::read(const std::string& path, const Location& named_at) const {
  std::string content = peek(path, named_at);
  if (auto* const sum = state_->begin_reading(identity(path), true)) *sum = checksum(content, 0);
  return content;
}

std::string FileSystem::peek(const std::string& path, const Location& named_at) const {
  protect(path);
  try {
    const std::string* const held = state_->held(path);
    return held != nullptr ? *held : read_file(path);
  } catch (const Error& error) {
    if (named_at.file.empty()) throw Error({path}, error.cause());
    const std::string& cause = error.cause();
    throw Error(named_at, fmt::format("cannot read '{}'{}", path, cause.substr(cause.find(':'))));
  }
}

std::unique_ptr<Bytes> FileSystem::open(const std::string& path) const {
  protect(path);
  try {
    const std::string* const held = state_->held(path);
    auto bytes = held != nullptr ? memory_bytes(*held) : file_bytes(path);
    auto* const sum = state_->begin_reading(identity(path), false);
    return std::make_unique<State::Stream>(state_, std::move(bytes),
                                           state_->digests_streams ? sum : nullptr);
  } catch (const Error& error) {
    throw Error({path == "-" ? "standard input" : path}, error.cause());
  }
}

bool FileSystem::is_document(const std::string& path) const {
  const std::string file = identity(path);
  const std::scoped_lock lock(state_->mutex);
  return state_->documents.contains(file);
}

void FileSystem::protect(const std::string& path) const {
  const std::string file = identity(path);
  const std::scoped_lock lock(state_->mutex);
  state_->inputs.emplace(file, path);
  if (state_->outputs.contains(file)) refuse_overwrite(state_->outputs[file], path);
}

void FileSystem::expect(const std::string& path) const {
  protect(path);
  const std::string file = identity(path);
  const std::scoped_lock lock(state_->mutex);
  state_->expected.emplace(file, path);
}

std::vector<std::string> FileSystem::unread() const {
  const std::scoped_lock lock(state_->mutex);
  std::set<std::string> paths;
  for (const auto& [file, path] : state_->expected) {
    if (!state_->read.contains(file)) paths.insert(path);
  }
  return {paths.begin(), paths.end()};
}

void FileSystem::declare_output(const std::string& path, const std::string& option) const {
  if (is_stream(path)) return;
  const std::string file = identity(path);
  const std::scoped_lock lock(state_->mutex);
  if (state_->inputs.contains(file)) refuse_overwrite(option, state_->inputs[file]);
  if (const auto [other, alone] = state_->outputs.emplace(file, option); !alone) {
    throw Error({option}, fmt::format("'{}' is also the file of {}", path, other->second));
  }
}

void FileSystem::write(const std::string& path, std::string_view content) const {
  if (!is_stream(path)) {
    const std::string file = identity(path);
    const std::scoped_lock lock(state_->mutex);
    if (state_->inputs.contains(file)) refuse_overwrite(path, state_->inputs[file]);
  }
  write_file(path, content);
}

void FileSystem::digest_streams() const { state_->digests_streams = true; }

std::uint64_t FileSystem::digest() const {
  const std::scoped_lock lock(state_->mutex);
  std::uint64_t all = 0;
  for (const auto& sum : state_->checksums) all = fleet::detail::combine(all, sum);
  return all;
}

FileSystem::Contents FileSystem::pack() const {
  const std::scoped_lock lock(state_->mutex);
  if (state_->disk == Disk::keep) state_->disk = Disk::read;
  return state_->contents;
}

void FileSystem::abandon() const { state_->abandoned = true; }

}  // namespace fleet::io
