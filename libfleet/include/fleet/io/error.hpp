#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace fleet::io {

/// A place in the user's input. `file` may name an option instead; line 0 means the whole file.
struct Location {
  std::string file;
  std::size_t line = 0;
};

/// `file:line`, or as much of that as is known.
std::string to_string(const Location& where);

/// Bad input or usage, or output that could not be written. `what()` is `file:line: cause`.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause) : Error({}, cause) {}
  Error(Location where, const std::string& cause);

  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  Location where_;
  std::string cause_;
};

}  // namespace fleet::io
