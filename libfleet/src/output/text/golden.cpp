#include "fleet/io/golden.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "diff.hpp"
#include "fleet/io/summary.hpp"
#include "util/escapes.hpp"

namespace fleet::io {
namespace {

constexpr std::string_view golden_title = "# fleetsim golden, format ";
constexpr std::string_view golden_version = "1";
constexpr std::string_view events_header = "# events:";
constexpr std::string_view figures_header = "# figures:";

void write_golden_word(TextBuffer& out, std::string_view lead, std::string_view word) {
  if (word.empty()) return;
  out << lead;
  if (is_plain<' ', '"', '='>(word)) {
    out << word;
  } else {
    out << json_string(word);
  }
}

/// Without what editors and Git may add: a byte-order mark, carriage returns and blank lines.
Words golden_lines(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  Words lines;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) lines.push_back(trim(line));
  }
  return lines;
}

/// What a header would list to cover the line: its event, or its figure.
std::string_view golden_kind(std::string_view line, bool of_figures) {
  if (!of_figures) line.remove_prefix(line.find(' ') + 1);
  return line.substr(0, line.find(' '));
}

}  // namespace

void GoldenLog::decision(const Decision& decision) {
  if (setup_.pins_summary) return;
  const Canonical line = canonical(decision, setup_.scenario.names, setup_.scenario.fleet);
  lines_.seconds(line.at) << "s " << line.event;
  write_golden_word(lines_, " ", line.subject);
  write_golden_word(lines_, " ", line.from);
  write_golden_word(lines_, decision.event == Event::transition ? " -> " : " ", line.to);
  write_golden_word(lines_, " ", line.action);
  write_golden_word(lines_, decision.guard.empty() ? " rule=" : " guard=", line.rule);
  if (line.step >= 0) (lines_ << " step=").number(line.step);
  lines_ << '\n';
}

std::string GoldenLog::text(const Result& result) const {
  std::string text = fmt::format("{}{}\n", golden_title, golden_version);
  if (!setup_.pins_summary) {
    return text +
           fmt::format("{} {}\n{}", events_header, join(words_of(event_names), " "), lines_.view());
  }
  text += fmt::format("{} {} digest\n", figures_header, join(words_of(figure_names), " "));
  for (std::size_t index = 0; index < figure_names.size(); ++index) {
    std::optional<double> figure = result.summary[static_cast<Figure>(index)];
    if (figure) figure = std::round(*figure * 1e6) / 1e6;
    text += fmt::format("{} {}\n", figure_names[index], figure_text(figure));
  }
  return text + fmt::format("digest {}\n", digest_text(result.summary.digest));
}

std::string golden_difference(const std::string& golden, const std::string& actual,
                              const std::string& golden_path) {
  if (golden == actual) return "";
  const std::string path = printable(golden_path);
  const Words pinned = golden_lines(golden);
  Words lines = golden_lines(actual);
  if (pinned.size() < 2 || !pinned[0].starts_with(golden_title)) {
    return fmt::format("{}:1: not a golden file: it lacks the two lines of header\n", path);
  }
  if (pinned[0] != lines[0]) {
    return fmt::format("{}:1: it has format {}, and this fleetsim reads format {}\n", path,
                       printable(pinned[0].substr(golden_title.size())), golden_version);
  }
  const bool of_figures = lines[1].starts_with(figures_header);
  const std::string_view header = of_figures ? figures_header : events_header;
  if (!pinned[1].starts_with(header) || pinned[1] == header) {
    return fmt::format("{}:2: expected '{}' and a list, since the scenario pins its {}\n", path,
                       header, of_figures ? "summary" : "log");
  }
  const Words covered = split(pinned[1].substr(header.size()), ' ');
  const auto added_later = [&](std::string_view line) {
    return std::find(covered.begin(), covered.end(), golden_kind(line, of_figures)) ==
           covered.end();
  };
  lines.erase(std::remove_if(lines.begin() + 2, lines.end(), added_later), lines.end());
  lines[1] = pinned[1];
  if (lines == pinned) return "";
  return fmt::format("--- {0}\n+++ {0} (this run)\n{1}", path, diff_hunks(pinned, lines));
}

}  // namespace fleet::io
