#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "fleet/io/fields.hpp"

namespace fleet::io {

/// The fields of a `happens:` or `never:` line.
class DecisionPattern {
 public:
  /// Gives the policies whose rules, guards, classes and marks the line may name. It is asked only
  /// for a name that the run's own policy lacks.
  using OtherPolicies = std::function<std::vector<const Policy*>()>;

  /// Throws `Error` if no decision could ever fit, since a `never:` would then prove nothing.
  DecisionPattern(const Occurrence& occurrence, const Location& where, const Setup& setup,
                  const OtherPolicies& others);

  /// How many of its fields the decision fits.
  [[nodiscard]] std::size_t fits(std::span<const FieldValue> decision) const;
  [[nodiscard]] std::size_t size() const { return terms_.size(); }

  struct Term {
    Field field = Field::event;
    std::vector<std::string> globs;  ///< Any may fit.

    [[nodiscard]] bool accepts(std::string_view text) const;
  };

 private:
  std::vector<Term> terms_;
};

}  // namespace fleet::io
