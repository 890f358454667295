#include "ingest/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "letters.hpp"
#include "util/text.hpp"

namespace fleet::io {

void Tally::pass(std::string_view why, std::uint64_t count) {
  for (auto& [reason, total] : passed) {
    if (reason.data() != why.data() && reason != why) continue;
    total += count;
    return;
  }
  passed.emplace_back(why, count);
}

void Tally::add(const Tally& other) {
  unit = other.unit;
  used += other.used;
  for (const auto& [why, count] : other.passed) pass(why, count);
  if (first_bad.empty()) first_bad = other.first_bad;
}

std::uint64_t Tally::count(std::string_view why) const {
  const auto found = std::ranges::find(passed, why, &decltype(passed)::value_type::first);
  return found == passed.end() ? 0 : found->second;
}

std::string Tally::text() const {
  const auto number = [](std::uint64_t count) { return grouped(static_cast<double>(count)); };
  std::uint64_t skipped = 0;
  std::string reasons;
  for (const auto& [why, count] : passed) {
    skipped += count;
    reasons += fmt::format("{}{} {}", reasons.empty() ? " (" : ", ", number(count), why);
  }
  return fmt::format("read {}, used {}, passed over {}{}{}{}", counted(used + skipped, unit),
                     number(used), number(skipped), reasons, reasons.empty() ? "" : ")",
                     first_bad.empty() ? "" : "; the first bad one is " + first_bad);
}

Reading::Reading(InputFile source, const ImportOptions& chosen)
    : input(std::move(source)), options(chosen), times(chosen, input.unread()) {}

void Reading::reject(const std::string& cause) {
  if (!options.skip_bad) throw Error(where(), cause + "; --skip-bad passes over bad records");
  tally.pass(bad_record);
  note_first_bad(cause);
}

void Reading::note_first_bad(const std::string& cause) {
  if (tally.first_bad.empty()) tally.first_bad = Error(where(), cause).what();
}

std::string_view Reading::host(std::string_view written) const {
  constexpr std::size_t longest_host = 255;
  const std::string_view name = written.empty() ? options.node : written;
  if (name.empty()) throw Ambiguous("it names no host; give one with --node");
  // A byte that is not text is written as an escape, and what is written must read back.
  if (name.size() > longest_host / 4 && printable(name).size() > longest_host) {
    throw Error("the host name is past the limit of 255 bytes");
  }
  return options.short_hosts ? short_host(name) : name;
}

std::string_view short_host(std::string_view host) {
  if (host.find_first_not_of("0123456789.") == nowhere) return host;
  return host.substr(0, host.find('.', 1));
}

std::string plain_key(std::string_view name) {
  std::string key = lower(name);
  std::erase_if(key, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
  return key;
}

bool is_missing(std::string_view cell) {
  static constexpr std::array<std::string_view, 16> spellings{
      "-",    "--",  "—",    "–",    "na",      "n/a",       "#n/a", "nan",
      "null", "inf", "+inf", "-inf", "unknown", "undefined", "none", "nat"};
  if (cell.empty()) return true;
  if (is_digit(cell[0])) return false;
  if (cell.front() == '[' && cell.back() == ']') return true;
  return cell.size() < 10 &&
         std::find(spellings.begin(), spellings.end(), lower(cell)) != spellings.end();
}

}  // namespace fleet::io
