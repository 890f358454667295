#include "packing.hpp"

#include <algorithm>
#include <unordered_map>

#include "output/prose.hpp"
#include "policy_words.hpp"

namespace fleet::io {
namespace {

/// Whole numbers in the letters of base 64: five bits each, low bits first, and a sixth that says
/// that more follow.
class PackedNumbers {
 public:
  PackedNumbers& operator<<(std::uint64_t number) {
    constexpr std::string_view letters =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; number >= 32; number /= 32) text_ += letters[32 + number % 32];
    text_ += letters[number];
    return *this;
  }

  [[nodiscard]] json::Value value() const { return json::literal('"' + text_ + '"'); }

 private:
  std::string text_;
};

std::uint64_t counted_from_one(Id id) { return id == no_id ? 0 : std::uint64_t{id} + 1; }

std::uint64_t whole_milliseconds(Time at) { return std::max<Time>(at, 0) / millisecond; }

class PackedVerdicts {
 public:
  explicit PackedVerdicts(const Setup& setup) : setup_(setup) {}

  /// 0 for none, 1 for a new one, and 2 and up for those before, latest first.
  std::uint64_t reference(const Verdict* verdict) {
    if (verdict == nullptr || verdict->rule == no_id) return 0;
    const auto [place, is_new] = places_.try_emplace(verdict, places_.size());
    if (!is_new) return places_.size() - place->second + 1;
    add(*verdict);
    return 1;
  }

  void add_to(json::Value& object) const {
    object.add("verdict_count", places_.size()).add("verdicts", numbers_.value());
    object.add("words", words_.all());
  }

 private:
  std::uint64_t word(std::string_view text) {
    return text.empty() ? 0 : counted_from_one(words_.intern(text));
  }

  void add(const Verdict& verdict) {
    const Signal& signal = verdict.signal;
    text_.cut_to(0);
    describe_signal(text_, signal, setup_.scenario.names);
    numbers_ << verdict.rule << word(response_in_words(verdict, setup_.policy))
             << word(text_.view()) << verdict.count
             << std::max<std::size_t>(verdict.evidence.size(), 1);
    for (const Evidence& evidence : verdict.evidence) add(evidence);
    if (verdict.evidence.empty()) {
      add(Evidence{signal.at, signal.node, signal.job, signal.file, signal.line});
    }
  }

  void add(const Evidence& evidence) {
    const Vocabulary& names = setup_.scenario.names;
    numbers_ << whole_milliseconds(evidence.at) << counted_from_one(evidence.node)
             << word(names.jobs[evidence.job]) << word(names.words[evidence.file]) << evidence.line;
  }

  const Setup& setup_;
  std::unordered_map<const Verdict*, std::size_t> places_;
  PackedNumbers numbers_;
  Names words_;
  TextBuffer text_;
};

}  // namespace

json::Value pack_entries(std::span<const PageEntry> entries, const Names& phrases,
                         const Setup& setup) {
  PackedNumbers numbers;
  PackedVerdicts verdicts(setup);
  std::vector<json::Value> used;
  std::vector<Id> place_of(phrases.size(), no_id);
  std::uint64_t before = 0;
  for (const PageEntry& entry : entries) {
    Id& place = place_of[entry.phrase];
    if (place == no_id) {
      place = static_cast<Id>(used.size());
      used.push_back(json::literal(std::string(phrases[entry.phrase])));
    }
    const std::uint64_t at = std::max(before, whole_milliseconds(entry.at));
    numbers << at - before << counted_from_one(entry.node) << place
            << verdicts.reference(entry.verdict.get());
    before = at;
  }
  json::Value packed = json::object(
      {{"entry_count", entries.size()}, {"entries", numbers.value()}, {"phrases", used}});
  verdicts.add_to(packed);
  return packed;
}

}  // namespace fleet::io
