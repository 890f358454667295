#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "../reading/letters.hpp"
#include "fleet/io/detail/files.hpp"
#include "fleet/io/detail/reading.hpp"
#include "fleet/io/detail/text.hpp"
#include "fleet/io/detail/yaml.hpp"
#include "fleet/io/excerpt.hpp"
#include "fleet/model/matcher.hpp"

namespace fleet::io {
namespace detail {
namespace {

Names numbered_like(const Names& names, std::string_view stem) {
  Names numbered;
  const std::size_t width = std::to_string(names.size()).size();
  for (Id id = 0; id < names.size(); ++id)
    numbered.intern(fmt::format("{}-{:0{}}", stem, id + 1, width));
  return numbered;
}

/// Gives each distinct text a number.
class Aliases {
 public:
  explicit Aliases(std::string_view stem) : stem_(stem) {}
  std::string operator()(std::string_view text) {
    return fmt::format("{}-{}", stem_, seen_.intern(text) + 1);
  }

 private:
  std::string_view stem_;
  Names seen_;
};

std::vector<std::string> label_globs() {
  const yaml::Value table =
      yaml::parse(embedded("tables/labels.yaml").value_or(""), "tables/labels.yaml");
  std::vector<std::string> globs;
  for (const yaml::Value& entry : table.items) {
    const yaml::Value& label = *entry.find("label");
    if (label.is_scalar()) globs.push_back(label.text);
    for (const yaml::Value& glob : label.items) globs.push_back(glob.text);
  }
  return globs;
}

/// The words of a glob, which still fit it: "*gpu*ecc*" gives "gpu ecc".
std::string words_fitting(std::string_view glob) {
  take_prefix(glob, "*");
  std::string words(glob);
  if (words.ends_with('*')) words.pop_back();
  if (words.ends_with(' ')) words += "other";
  std::replace_if(
      words.begin(), words.end(), [](char letter) { return letter == '*' || letter == '?'; }, ' ');
  return words;
}

class WordCleaner {
 public:
  explicit WordCleaner(const Vocabulary& names) : names_(names) {
    for (const std::string& node : names.nodes.all()) hosts_.push_back(lower(short_host(node)));
  }

  Names words;

  void clean(Signal& signal) {
    const bool is_label = signal.kind == SignalKind::outage;
    signal.name = is_label
                      ? through(labels_, signal.name, [&](auto text) { return plain_label(text); })
                      : through(alerts_, signal.name, [&](auto text) { return plain_name(text); });
    signal.source = through(alerts_, signal.source, [&](auto text) { return plain_name(text); });
    signal.gpu = through(gpus_, signal.gpu, [&](std::string_view text) {
      const bool is_slot =
          text.size() <= 10 && text.find_first_not_of("0123456789abcdef:") == nowhere;
      return is_slot ? std::string(text) : gpu_alias_(text);
    });
    // A request's id is what makes it idempotent.
    signal.detail = signal.kind == SignalKind::request
                        ? through(ids_, signal.detail, std::ref(id_alias_))
                        : no_id;
    signal.file = no_id;
  }

 private:
  template <class Rewrite>
  NameId through(std::map<NameId, NameId>& done, NameId word, Rewrite rewrite) {
    if (word == no_id) return no_id;
    const auto [found, added] = done.try_emplace(word);
    if (added) found->second = words.intern(rewrite(names_.words[word]));
    return found->second;
  }

  std::string plain_label(std::string_view label) {
    for (const std::string& glob : globs_) {
      if (fleet::detail::glob_match(glob, label, fleet::detail::LetterCase::ignored))
        return words_fitting(glob);
    }
    return label_alias_(label);
  }

  /// An identifier stays, unless it holds a host's name; prose does not.
  std::string plain_name(std::string_view name) {
    const std::string lowered = lower(name);
    const bool names_host = std::any_of(hosts_.begin(), hosts_.end(), [&](const std::string& host) {
      return host.size() > 2 && has_text(lowered, host);
    });
    return names_host || name.find_first_of(" @/") != nowhere ? name_alias_(name)
                                                              : std::string(name);
  }

  const Vocabulary& names_;
  std::vector<std::string> hosts_;
  std::vector<std::string> globs_ = label_globs();
  std::map<NameId, NameId> labels_, alerts_, gpus_, ids_;
  Aliases label_alias_{"reason"}, name_alias_{"name"}, gpu_alias_{"gpu"}, id_alias_{"id"};
};

}  // namespace
}  // namespace detail

void anonymise(Records& records) {
  Vocabulary& names = records.names;
  detail::WordCleaner cleaner(names);
  for (Signal& signal : records.signals) cleaner.clean(signal);
  Names nodes = detail::numbered_like(names.nodes, "node");
  detail::Aliases switches("switch");
  for (Uplink& uplink : records.topology) {
    uplink.from = uplink.from_node ? std::string(nodes[names.nodes.find(uplink.from)])
                                   : switches(uplink.from);
    uplink.to = switches(uplink.to);
  }
  names = {std::move(nodes), detail::numbered_like(names.jobs, "job"), std::move(cleaner.words)};
  // They name files and columns.
  records.assumptions.clear();
  records.notes.clear();
}

}  // namespace fleet::io
