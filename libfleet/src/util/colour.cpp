#include "util/colour.hpp"

#include <unistd.h>

#include <cstdlib>

namespace fleet::io {

bool output_takes_colour() {
  const auto setting = [](const char* name) -> std::string_view {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
  };
  return ::isatty(STDOUT_FILENO) == 1 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

}  // namespace fleet::io
