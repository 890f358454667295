#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fleet::io::detail {

/// Files in memory, which the loaders of a thread see ahead of the disk. They let data that was
/// never a file be loaded as one, and the files of a load be taken to another machine.
class Shelf {
 public:
  enum class Disk : std::uint8_t {
    read,    ///< For whatever is not on the shelf.
    keep,    ///< Likewise, and what is read stays on the shelf.
    hidden,  ///< Nothing else exists.
  };

  struct Contents {
    std::map<std::string, std::string> files;
    std::map<std::string, std::vector<std::string>> folders;  ///< The files below each.
  };

  /// While it lasts, this thread reads through `shelf`, which may be null.
  class Use {
   public:
    explicit Use(Shelf* shelf);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    Shelf* before_;
  };

  Shelf(Contents contents, Disk disk) : contents_(std::move(contents)), disk_(disk) {}

  /// Null unless this thread has a `Use`.
  static Shelf* current();

  // Each is empty where the caller should go to the disk itself.
  std::optional<std::string_view> file(const std::string& path,
                                       const std::function<std::string()>& read);
  std::optional<bool> is_file(const std::string& path);
  std::optional<bool> is_folder(const std::string& path);
  std::optional<std::vector<std::string>> files_below(const std::string& folder);

  void note_listing(const std::string& folder, const std::vector<std::string>& files);
  /// Returns the contents, and keeps nothing further.
  Contents pack();

  /// Makes every read of records fail, so that a long one can be given up from another thread.
  std::atomic<bool> abandoned = false;

 private:
  [[nodiscard]] std::optional<bool> answer(bool present) const;

  std::mutex mutex_;
  Contents contents_;
  Disk disk_;
};

}  // namespace fleet::io::detail
