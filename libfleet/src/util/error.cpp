#include "fleet/io/error.hpp"

#include <utility>

namespace fleet::io {

std::string to_string(const Location& where) {
  return where.line == 0 ? where.file : where.file + ':' + std::to_string(where.line);
}

Error::Error(Location where, const std::string& cause)
    : std::runtime_error(where.file.empty() ? cause : to_string(where) + ": " + cause),
      where_(std::move(where)),
      cause_(cause) {}

}  // namespace fleet::io
