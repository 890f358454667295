#pragma once

#include <string>

#include "fleet/io/load.hpp"
#include "fleet/io/text_buffer.hpp"
#include "fleet/model/decision.hpp"

// Decisions in words. The text is not escaped, and no golden holds it.
namespace fleet::io {

/// How much of a log to gather before writing it.
inline constexpr std::size_t log_block = std::size_t{1} << 16U;

/// "Xid 79 on GPU 3"
void describe_signal(TextBuffer& out, const Signal& signal, const Vocabulary& names);
/// "3 nodes", in the unit that the rule counts.
void describe_count(TextBuffer& out, std::uint32_t amount, const Count& count);
/// What happened: "job blamed", "ticket opened", "Healthy -> Cordoned".
void describe_event(TextBuffer& out, const Decision& decision, const Vocabulary& names);
/// Why: "bad-job: app_fault on 3 nodes (thor-1, thor-2, thor-3)".
void describe_reason(TextBuffer& out, const Decision& decision, const Setup& setup);

/// Writes times as seconds on a short run, and as dates or days on a long one.
class RunClock {
 public:
  RunClock(const Setup& setup, Time end, bool fractions);

  /// Aligned to the right, in a column that fits the run.
  void write(TextBuffer& out, Time at);
  std::string text(Time at);
  [[nodiscard]] bool shows_dates() const { return style_ == Style::dates; }

 private:
  enum class Style : std::uint8_t { seconds, days, dates };

  void write_whole(TextBuffer& out, std::int64_t number) const;

  const Setup& setup_;
  Style style_ = Style::seconds;
  bool fractions_;
  std::size_t width_ = 0;
  Time minute_ = never;  ///< Absolute; what `minute_text_` spells.
  std::string minute_text_;
};

}  // namespace fleet::io
