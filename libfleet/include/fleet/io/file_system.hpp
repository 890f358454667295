#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/error.hpp"
#include "fleet/io/frame.hpp"

namespace fleet::io {

/// A stream of bytes. Its errors carry no location.
class Bytes {
 public:
  virtual ~Bytes() = default;
  /// Gives 0 only at the end. `size` is at least 4, the longest character.
  virtual std::size_t read(char* into, std::size_t size) = 0;
};

/// The files of one command or call: the disk, and files in memory that are seen ahead of it. It
/// remembers every input, so that no output can replace one. Copies share all this, on any thread.
class FileSystem {
 public:
  enum class Disk : std::uint8_t {
    read,    ///< For whatever is not in memory.
    keep,    ///< Likewise, and what is read stays in memory, for `pack`.
    hidden,  ///< Nothing else exists.
  };

  struct Contents {
    std::map<std::string, std::string> files;
    std::map<std::string, std::vector<std::string>> folders;     ///< The files below each.
    std::map<std::string, std::shared_ptr<const Frame>> frames;  ///< Read wherever a table is.
  };

  FileSystem();
  FileSystem(Contents contents, Disk disk);

  [[nodiscard]] bool is_file(const std::string& path) const;
  [[nodiscard]] bool is_folder(const std::string& path) const;
  [[nodiscard]] bool in_memory(const std::string& path) const;
  /// Null unless the path names a frame. As a file, a frame holds only a sample of its texts.
  [[nodiscard]] const Frame* frame(const std::string& path) const;
  /// Sorted, without hidden files and folders. Links are followed, but into no folder twice.
  [[nodiscard]] std::vector<std::string> files_below(const std::string& folder) const;
  /// The same for every path to one file.
  [[nodiscard]] std::string identity(const std::string& path) const;

  /// A whole document. `named_at` is where the input asked for it, for the error.
  [[nodiscard]] std::string read(const std::string& path, const Location& named_at = {}) const;
  /// The same, only to see what it is. That is no use of it for `is_document` or `unread`.
  [[nodiscard]] std::string peek(const std::string& path, const Location& named_at = {}) const;
  /// A file of any size, or standard input for "-".
  [[nodiscard]] std::unique_ptr<Bytes> open(const std::string& path) const;
  /// Whether `read` has given it.
  [[nodiscard]] bool is_document(const std::string& path) const;

  /// Counts the file as an input, though it may never be read.
  void protect(const std::string& path) const;
  /// Likewise, and lists it in `unread` until it is read.
  void expect(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> unread() const;

  /// Throws if the file is an input or another output. From then on, so does
  /// taking it for an input. `option` names it in errors.
  void declare_output(const std::string& path, const std::string& option) const;
  /// Replaces the file in one step, unless it is an input. "-" is standard output.
  void write(const std::string& path, std::string_view content) const;

  /// Makes `digest` cover the files that are opened from now on, as well as whole documents.
  void digest_streams() const;
  /// Of the bytes of each file, in the order in which they were first read.
  [[nodiscard]] std::uint64_t digest() const;

  /// What is in memory, for a machine without the files. Nothing further is kept.
  [[nodiscard]] Contents pack() const;
  /// Makes every stream fail, so that a long read can be given up from another thread.
  void abandon() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace fleet::io
