#pragma once

#include <forward_list>
#include <set>
#include <string>
#include <string_view>

namespace fleet {

/// Turns short-lived text into views that last at least as long as the pool.
class StringPool {
 public:
  StringPool() = default;
  StringPool(const StringPool&) = delete;
  StringPool& operator=(const StringPool&) = delete;

  std::string_view intern(std::string_view text) {
    if (text.empty()) return {};
    const auto found = views_.find(text);
    return found != views_.end() ? *found : *views_.insert(copies_.emplace_front(text)).first;
  }

  /// Registers text that outlives the pool. `intern` then returns it in place of a copy.
  void borrow(std::string_view text) { views_.insert(text); }

 private:
  std::set<std::string_view> views_;
  std::forward_list<std::string> copies_;
};

}  // namespace fleet
