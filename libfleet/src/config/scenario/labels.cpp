#include <algorithm>

#include "fleet/model/matcher.hpp"
#include "stages.hpp"
#include "util/files.hpp"

namespace fleet::io::config {
namespace {

void declare_label_rule(Keys& keys, Vocabulary& names, LabelRule& rule) {
  SignalText text;
  keys.require({"label", "kind"});
  keys.add("label", rule.label, as::text, "Globs for the record's label; letter case is ignored.");
  declare_alert(keys, text);
  if (keys.done()) rule.signal = text.intern(names, keys.value());
}

const Signal* meaning_of(std::string_view label, const std::vector<LabelRule>& rules) {
  for (const LabelRule& rule : rules) {
    for (const std::string& glob : rule.label) {
      if (fleet::detail::glob_match(glob, label, fleet::detail::LetterCase::ignored)) {
        return rule.signal.kind == SignalKind::outage ? nullptr : &rule.signal;
      }
    }
  }
  return nullptr;
}

}  // namespace

void read_label_table(const Value& table, Vocabulary& names, std::vector<LabelRule>& rules) {
  for (const Value& entry : yaml::items_of(table)) {
    Keys::read(entry, [&](Keys& keys) { declare_label_rule(keys, names, rules.emplace_back()); });
  }
}

void declare_labels(Keys& keys, LoadCache& cache, Vocabulary& names,
                    std::vector<LabelRule>& rules) {
  if (keys.reading() && keys.value().is_scalar()) {
    const Location where = keys.value().where();
    return read_label_table(cache.file(beside(where.file, keys.value().text), where), names, rules);
  }
  keys.or_else(as::text.shape);
  declare_label_rule(keys, names, rules.emplace_back());
}

std::pair<Events, std::optional<double>> classify_outages(Events events,
                                                          std::vector<LabelRule> rules,
                                                          Vocabulary& names) {
  if (events.totals.outages.empty()) return {events, std::nullopt};
  constexpr const char* path = "tables/labels.yaml";
  read_label_table(yaml::parse(embedded(path).value_or(""), path), names, rules);
  std::map<NameId, Signal> meanings;
  double outages = 0;
  double classified = 0;
  for (const auto& [label, count] : events.totals.outages) {
    outages += static_cast<double>(count);
    if (const Signal* meaning = meaning_of(names.words[label], rules)) {
      meanings.emplace(label, *meaning);
      classified += static_cast<double>(count);
    }
  }
  events.signals = events.signals.then([meanings](SignalStream::Batch& batch) {
    for (Signal& signal : batch) {
      if (signal.kind != SignalKind::outage || !meanings.contains(signal.name)) continue;
      const Signal& meaning = meanings.at(signal.name);
      signal.outage = true;
      signal.detail = std::exchange(signal.name, meaning.name);
      signal.kind = meaning.kind;
      signal.code = meaning.code;
    }
  });
  return {events, outages > 0 ? std::optional(classified / outages) : std::nullopt};
}

}  // namespace fleet::io::config
