#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fleet/io/load.hpp"
#include "fleet/run/result.hpp"

namespace fleet::io {

/// As JSON spells it: `null`, an integer, or the shortest decimal that reads back the same.
std::string figure_text(std::optional<double> figure);
/// 16 hex digits.
std::string digest_text(std::uint64_t digest);

/// The summary file: one flat JSON object.
std::string summary_json(const Setup& setup, const Result& result);
/// A few lines for people, with the assumptions. They are not escaped.
std::vector<std::string> summary_lines(const Setup& setup, const Result& result);
/// Those of the input, then those that this run used to infer faults.
std::vector<std::string> assumptions_used(const Setup& setup, const Result& result);
/// A sentence for each broken invariant.
std::vector<std::string> violation_lines(const Setup& setup, const Result& result);

}  // namespace fleet::io
