// The tuned policy as the lines in which it differs from the original.
#include "policy_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "fleet/kernel/hash.hpp"
#include "search.hpp"
#include "util/files.hpp"

namespace fleet::study {
namespace {

namespace yaml = io::yaml;
using yaml::Value;

constexpr std::string_view first_words = "# Written by `fleetsim tune`";
constexpr std::string_view checksum_label = "# As tuned: ";

/// The last line tells whether the text above it has been edited.
std::string with_checksum(const std::string& text) {
  return fmt::format("{}{}{:016x}\n", text, checksum_label, fleet::detail::hash_text(text));
}

bool merges_by_name(const std::string& key) {
  return key == "rules" || key == "classes" || key == "guards";
}

/// The map that turns one into the other when it is merged over it.
Value map_difference(const Value& before, const Value& after) {
  Value changes = yaml::map();
  for (const Value& member : after.items) {
    const Value* const old = before.find(member.key);
    if (old != nullptr && to_one_line(*old) == to_one_line(member)) continue;
    const bool nested = old != nullptr && old->is_map() && member.is_map();
    changes.set(member.key, nested ? map_difference(*old, member) : member);
  }
  for (const Value& member : before.items) {
    if (after.find(member.key) == nullptr) changes.set(member.key, {.kind = Value::Kind::null});
  }
  return changes;
}

Value list_difference(const std::vector<Value>& before, const std::vector<Value>& after) {
  const auto named = [](const std::vector<Value>& items, const Value& like) {
    const auto found = std::ranges::find(items, item_name(like), yaml::item_name);
    return found == items.end() ? nullptr : &*found;
  };
  Value changes = yaml::list();
  const auto add = [&](const Value& item) -> Value& {
    changes.items.push_back(yaml::map());
    changes.items.back().set("name", yaml::string(std::string(item_name(item))));
    return changes.items.back();
  };
  for (auto item = after.begin(); item != after.end(); ++item) {
    const Value* const old = named(before, *item);
    const Value members = old == nullptr ? *item : map_difference(*old, *item);
    if (members.items.empty()) continue;
    Value& change = add(*item);
    const auto next =
        std::find_if(item, after.end(), [&](auto& each) { return named(before, each); });
    if (old == nullptr && next != after.end()) {
      change.set("before", yaml::string(std::string(item_name(*next))));
    }
    for (const Value& member : members.items) change.set(member.key, member);
  }
  for (const Value& item : before) {
    if (named(after, item) == nullptr) add(item).set("remove", yaml::scalar("true"));
  }
  return changes;
}

/// A line of the file: a key of the policy, or an item of one of its named lists.
struct Line {
  std::string key;
  std::string item;
  std::string text;
};

std::vector<Line> lines_between(const Value& before, const Value& after) {
  const auto items_of = [](const Value& policy, const std::string& key) {
    const Value* const list = policy.find(key);
    return list == nullptr ? std::vector<Value>() : list->items;
  };
  std::vector<Line> lines;
  for (const Value& member : map_difference(before, after).items) {
    const std::string& key = member.key;
    if (key == "version" || key == "description") continue;
    if (!merges_by_name(key)) {
      lines.push_back({key, {}, key + ": " + to_one_line(member)});
      continue;
    }
    for (const Value& item : list_difference(items_of(before, key), items_of(after, key)).items) {
      lines.push_back({key, std::string(item_name(item)), "  - " + to_one_line(item)});
    }
  }
  return lines;
}

/// For each line, the edits that made it.
using Remarks = std::map<std::pair<std::string, std::string>, std::string>;

Remarks remarks_on(const Tuning& tuning, const Moves& taken, const Candidates& candidates) {
  Remarks remarks;
  Value before = candidates.tree({}).root;
  for (std::size_t index = 0; index < taken.size(); ++index) {
    Value after = candidates.tree(edits_of(std::span(taken).first(index + 1))).root;
    std::string remark = gain_text(tuning.comparison, tuning.edits[index].gain);
    for (const Line& line : lines_between(before, after)) {
      std::string& all = remarks[{line.key, line.item}];
      all += (all.empty() ? "" : "; ") + std::exchange(remark, "goes with the line above");
    }
    before = std::move(after);
  }
  return remarks;
}

/// As the file at `path` must name it.
std::string seen_from(const std::string& path, const std::string& policy) {
  namespace fs = std::filesystem;
  if (io::config::is_preset(policy)) return policy;
  const fs::path folder =
      io::is_stream(path) ? fs::current_path() : fs::absolute(path).parent_path();
  // The policy's own name is kept, since what it extends lies beside that, even if it is a link.
  const fs::path original = fs::absolute(policy);
  const std::string near =
      (fs::proximate(original.parent_path(), folder) / original.filename()).lexically_normal();
  return near.find_first_of("./") == std::string::npos ? "./" + near : near;
}

}  // namespace

std::string amount_text(const Comparison& comparison, double amount) {
  const Figure figure = comparison.judged_by;
  if (figure == Figure::cost && comparison.yearly) {
    return comparison.yearly->text(amount * in_seconds(365 * day) /
                                   comparison.yearly->scaled_from_s);
  }
  return figure == Figure::goodput ? fmt::format("{:.3g}", 100 * amount)
                                   : figure_in_words(figure, amount);
}

std::string gain_text(const Comparison& comparison, double gain) {
  const Figure figure = comparison.judged_by;
  const char* const good = better_when(figure) == Better::more ? "gains" : "saves";
  std::string_view unit = figure == Figure::goodput ? "points of goodput" : name_of(figure);
  if (figure == Figure::cost && comparison.yearly) unit = "a year";
  return fmt::format("{} {} {}", gain < 0 ? "loses" : good, amount_text(comparison, std::abs(gain)),
                     unit);
}

void write_policy(Tuning& tuning, const Moves& taken, Candidates& candidates,
                  const std::string& policy) {
  // One from a pipe or from memory cannot be extended.
  const bool lasts =
      io::config::is_preset(policy) || (io::is_file(policy) && !io::is_stream(policy));
  if (lasts) {
    // The current folder may be another by the time that the file is written.
    tuning.extends =
        io::config::is_preset(policy) ? policy : std::filesystem::absolute(policy).string();
  }
  const Remarks remarks = remarks_on(tuning, taken, candidates);
  const Value base = lasts ? candidates.written().root : yaml::map();
  std::string list;
  for (const Line& line : lines_between(base, candidates.tree(edits_of(taken)).root)) {
    if (!line.item.empty() && std::exchange(list, line.key) != line.key) {
      tuning.body += line.key + ":\n";
    }
    const auto remark = remarks.find({line.key, line.item});
    const std::string why = remark != remarks.end() ? remark->second : lasts ? "from --set" : "";
    tuning.body += line.text + (why.empty() ? "" : "  # " + why) + '\n';
  }
  for (const TunedEdit& edit : tuning.edits) {
    if (edit.setting.empty()) continue;
    const bool world = edit.place == TunedEdit::Place::world;
    tuning.body += fmt::format(
        "# {}: --set {}  ({})\n",
        world ? "No policy can hold this change of the site" : "In the controller's own file",
        io::printable(edit.setting), gain_text(tuning.comparison, edit.gain));
  }
}

std::string tuned_policy(const Tuning& tuning, const std::string& path) {
  std::string text = fmt::format("{}{}\nversion: 1\n", first_words,
                                 tuning.edits.empty() ? ", which found no edit to recommend."
                                 : tuning.comparison.judged_by == Figure::cost
                                     ? "."
                                     : ". Each gain is over the inputs' whole period.");
  if (!tuning.extends.empty()) {
    text += "extends: " + to_one_line(yaml::string(seen_from(path, tuning.extends))) + '\n';
  }
  return with_checksum(text + tuning.body);
}

void require_replaceable(const std::string& path, const io::Location& named_at) {
  if (io::is_stream(path) || !io::is_file(path)) return;
  const std::string start = io::read_all(*io::file_bytes(path), first_words.size());
  if (start.empty()) return;
  const bool own = start.starts_with(first_words);
  if (own) {
    const std::string text = io::read_file(path);
    if (text == with_checksum(text.substr(0, text.rfind(checksum_label)))) return;
  }
  throw io::Error(
      named_at, fmt::format("it would overwrite {}, which {}; give the output a name of its own",
                            path, own ? "has changed since tune wrote it" : "tune did not write"));
}

void declare_tuned_policy(const std::string& path, const io::FileSystem& files) {
  if (io::is_stream(path)) return;
  io::check_writable(path);
  files.declare_output(path, "--out");
  require_replaceable(path, {"--out"});
}

}  // namespace fleet::study
