#include <algorithm>

#include "config/scenario.hpp"
#include "fleet/model/matcher.hpp"
#include "util/files.hpp"

namespace fleet::io::config {
namespace {

void declare_label_rule(Keys& keys, Draft& draft) {
  LabelRule rule;
  SignalText text;
  keys.require({"label", "kind"});
  keys.add("label", rule.label, as::text, "Globs for the record's label; letter case is ignored.");
  declare_alert(keys, text);
  if (!keys.done()) return;
  rule.signal = draft.signal(text, keys.value());
  draft.labels.push_back(std::move(rule));
}

void read_label_table(Draft& draft, const Value& table) {
  for (const Value& entry : yaml::items_of(table)) {
    Keys::read(entry, [&](Keys& keys) { declare_label_rule(keys, draft); });
  }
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

std::map<NameId, std::uint64_t> outages_by_label(const std::vector<Signal>& events) {
  std::map<NameId, std::uint64_t> counts;
  for (const Signal& signal : events) {
    if (signal.kind == SignalKind::outage) counts[signal.name] += signal.clears ? 0 : 1;
  }
  return counts;
}

}  // namespace

void declare_labels(Keys& keys, Draft& draft) {
  if (keys.reading() && keys.value().is_scalar()) {
    const Location where = keys.value().where();
    read_label_file(draft, beside(where.file, keys.value().text), where);
    return;
  }
  keys.or_else(as::text.shape);
  declare_label_rule(keys, draft);
}

void read_label_file(Draft& draft, const std::string& path, const Location& named_at) {
  read_label_table(draft, yaml::parse(draft.options.files.read(path, named_at), path));
}

void classify_outages(Draft& draft) {
  std::vector<Signal>& events = draft.scenario.events;
  const auto counts = draft.spool != nullptr ? draft.spool->outages() : outages_by_label(events);
  if (counts.empty()) return;
  read_label_table(draft,
                   yaml::parse(embedded("tables/labels.yaml").value_or(""), "tables/labels.yaml"));
  std::map<NameId, Signal> meanings;
  double outages = 0;
  double classified = 0;
  for (const auto& [label, count] : counts) {
    outages += static_cast<double>(count);
    if (const Signal* meaning = meaning_of(draft.scenario.names.words[label], draft.labels)) {
      meanings.emplace(label, *meaning);
      classified += static_cast<double>(count);
    }
  }
  if (outages > 0) draft.setup.classified_share = classified / outages;

  const auto classify = [meanings = std::move(meanings)](Signal& signal) {
    const auto found = meanings.find(signal.name);
    if (found == meanings.end()) return;
    signal.outage = true;
    signal.detail = signal.name;
    signal.kind = found->second.kind;
    signal.code = found->second.code;
    signal.name = found->second.name;
  };
  for (Signal& signal : events) {
    if (signal.kind == SignalKind::outage) classify(signal);
  }
  if (draft.spool != nullptr) draft.spool->amend_outages(classify);
}

}  // namespace fleet::io::config
