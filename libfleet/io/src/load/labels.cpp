#include <algorithm>

#include "fleet/io/detail/files.hpp"
#include "fleet/model/matcher.hpp"
#include "scenario.hpp"

namespace fleet::io::detail::load {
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
  read_label_table(draft, yaml::parse(read_file(path, named_at), path));
}

void classify_outages(Draft& draft) {
  std::vector<Signal>& events = draft.scenario.events;
  const auto is_outage = [](const Signal& signal) { return signal.kind == SignalKind::outage; };
  if (std::none_of(events.begin(), events.end(), is_outage)) return;
  read_label_table(draft,
                   yaml::parse(embedded("tables/labels.yaml").value_or(""), "tables/labels.yaml"));
  std::map<NameId, const Signal*> meanings;
  double outages = 0;
  double classified = 0;
  for (Signal& signal : events) {
    if (!is_outage(signal)) continue;
    const auto [found, added] = meanings.try_emplace(signal.name);
    if (added) found->second = meaning_of(draft.scenario.names.words[signal.name], draft.labels);
    outages += signal.clears ? 0 : 1;
    if (found->second == nullptr) continue;
    classified += signal.clears ? 0 : 1;
    signal.outage = true;
    signal.detail = signal.name;
    signal.kind = found->second->kind;
    signal.code = found->second->code;
    signal.name = found->second->name;
  }
  if (outages > 0) draft.setup.classified_share = classified / outages;
}

}  // namespace fleet::io::detail::load
