#include "fleet/io/detail/shelf.hpp"

#include <utility>

#include "fleet/io/error.hpp"

namespace fleet::io::detail {
namespace {

thread_local Shelf* shelf_in_use = nullptr;

}  // namespace

Shelf::Use::Use(Shelf* shelf) : before_(std::exchange(shelf_in_use, shelf)) {}
Shelf::Use::~Use() { shelf_in_use = before_; }
Shelf* Shelf::current() { return shelf_in_use; }

std::optional<std::string_view> Shelf::file(const std::string& path,
                                            const std::function<std::string()>& read) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = contents_.files.find(path); found != contents_.files.end()) {
    return found->second;
  }
  if (disk_ == Disk::hidden) throw Error({path}, "cannot read: it was not sent to this worker");
  if (disk_ == Disk::read) return std::nullopt;
  return contents_.files.emplace(path, read()).first->second;
}

std::optional<bool> Shelf::answer(bool present) const {
  if (present || disk_ == Disk::hidden) return present;
  return std::nullopt;
}

std::optional<bool> Shelf::is_file(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return answer(contents_.files.contains(path));
}

std::optional<bool> Shelf::is_folder(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return answer(contents_.folders.contains(path));
}

std::optional<std::vector<std::string>> Shelf::files_below(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  const auto found = contents_.folders.find(folder);
  if (found == contents_.folders.end()) return std::nullopt;
  return found->second;
}

void Shelf::note_listing(const std::string& folder, const std::vector<std::string>& files) {
  const std::scoped_lock lock(mutex_);
  if (disk_ == Disk::keep) contents_.folders.emplace(folder, files);
}

Shelf::Contents Shelf::pack() {
  const std::scoped_lock lock(mutex_);
  if (disk_ == Disk::keep) disk_ = Disk::read;
  return contents_;
}

}  // namespace fleet::io::detail
