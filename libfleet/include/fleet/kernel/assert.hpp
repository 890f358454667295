#pragma once

#include <stdexcept>
#include <string>

namespace fleet::detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void precondition_failed(const char* precondition) {
  throw std::logic_error(std::string("precondition failed: ") + precondition);
}

/// Asserts a precondition in every build, NDEBUG or not. It throws, so that `explore` can report
/// and shrink the run.
[[gnu::always_inline]] inline void expects(bool holds, const char* precondition) {
  if (!holds) precondition_failed(precondition);
}

}  // namespace fleet::detail
