#pragma once

#include <string>

#include "witness.hpp"

namespace fleet::io {

/// What the rule made of the signal, or how far short it fell. `gave_verdict` says whether the
/// rule gave one on this signal, then or after its wait.
std::string standing_in_words(const RuleStanding& standing, const SeenSignal& seen,
                              const Policy& policy, bool gave_verdict);

}  // namespace fleet::io
