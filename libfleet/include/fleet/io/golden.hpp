#pragma once

#include <string>

#include "fleet/io/load.hpp"
#include "fleet/io/text_buffer.hpp"
#include "fleet/run/result.hpp"

namespace fleet::io {

/// Records a run as a golden file pins it: its decisions, or under `golden: summary` its figures.
class GoldenLog : public Sink {
 public:
  explicit GoldenLog(const Setup& setup) : setup_(setup) {}

  void decision(const Decision& decision) override;
  /// The whole file.
  [[nodiscard]] std::string text(const Result& result) const;

 private:
  const Setup& setup_;
  TextBuffer lines_;
};

/// Empty if `actual` agrees with `golden` on all that the golden's header covers. Otherwise a
/// unified diff from the first line that changed, or a sentence on why they cannot be compared.
std::string golden_difference(const std::string& golden, const std::string& actual,
                              const std::string& golden_path);

}  // namespace fleet::io
