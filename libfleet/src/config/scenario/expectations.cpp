#include <fmt/core.h>

#include <algorithm>

#include "fleet/io/fields.hpp"
#include "sections.hpp"
#include "util/files.hpp"
#include "util/scalars.hpp"

namespace fleet::io::config {
namespace {

std::string bounds_shape() { return "{type: [string, number], pattern: '^[<>=0-9.+-]'}"; }

Bounds read_bounds(const Value& value) {
  const auto number = [&](std::string_view text) {
    const auto parsed = parse_number(trim(text));
    if (!parsed) value.expected(R"(a number, a range such as 1..4, or a bound such as ">= 2")");
    return *parsed;
  };
  const std::string_view text = trim(value.text);
  const std::string_view sign = text.substr(0, text.find_first_not_of("<>="));
  const std::string_view rest = text.substr(sign.size());
  if (sign == ">" || sign == ">=") return {.least = number(rest), .least_excluded = sign == ">"};
  if (sign == "<" || sign == "<=") return {.most = number(rest), .most_excluded = sign == "<"};
  if (sign == "=" || sign == "==") return {number(rest), number(rest)};
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {number(text), number(text)};
  const double least = number(text.substr(0, dots));
  const double most = number(text.substr(dots + 2));
  if (most < least) value.expected("a rising range");
  return {least, most};
}

void declare_occurrence(Keys& keys, const Clock& clock, Occurrence& occurrence, bool happens) {
  keys.shared_as(happens ? "happens" : "never");
  for (const std::string_view name : field_names) {
    keys.raw(name, as::text.shape, "A glob for this key of the JSON log.");
  }
  const Value* const at = keys.raw("at", time_shape, "At this very time.");
  const Value* const from = keys.raw("after", time_shape, "At this time or later.");
  const Value* const until = keys.raw("before", time_shape, "At this time or earlier.");
  const Value* const times = happens ? keys.raw("times", bounds_shape, "How often.") : nullptr;
  if (!keys.done()) return;
  for (const Value& member : keys.value().items) {
    if (enum_named<Field>(member.key)) occurrence.fields[member.key] = as::text.read(member);
  }
  keys.one_of({"at", "after"}, false);
  keys.one_of({"at", "before"}, false);
  if (at != nullptr) occurrence.from = occurrence.until = clock.time(*at);
  if (from != nullptr) occurrence.from = clock.time(*from);
  if (until != nullptr) occurrence.until = clock.time(*until);
  if (occurrence.until < occurrence.from)
    keys.at("before").refuse("'before' is earlier than 'after'");
  occurrence.times = happens ? Bounds{.least = 1} : Bounds{0, 0};
  if (times != nullptr) occurrence.times = read_bounds(*times);
}

/// One member of `final` or `summary`, as a line of its own.
std::string member_text(const Value& parent, const Value& member) {
  Value alone = yaml::map();
  alone.items.push_back(member);
  return parent.key + ": " + to_one_line(alone);
}

}  // namespace

void declare_expectation(Keys& keys, const Context& context, const Physics& world,
                         const FileSystem& files, std::vector<Expectation>& expectations) {
  std::string under;
  std::string property;
  PropertyClaim built_in;
  const auto expect = [&](const Value& where, std::string text, auto claim) {
    expectations.push_back({where.where(), std::move(text), under, std::move(claim), property});
  };
  keys.add("under", under, as::text, "A preset or a policy file to run this line under.");
  if (!under.empty()) {
    check_world(world, read_policy(resolve_policy(keys.at("under"), files)), nullptr);
    if (!is_preset(under)) under = beside(keys.at("under").where().file, under);
  }
  declare_property(keys, property, built_in);
  const Value* const final = keys.raw_map("final", as::choice<State>.shape, "States by host list.");
  for (const bool happens : {true, false}) {
    const char* const key = happens ? "happens" : "never";
    keys.section(key, happens ? "A decision that must be made." : "A decision that must not.",
                 [&, happens, key](Keys& inner) {
                   Occurrence occurrence;
                   declare_occurrence(inner, context.clock, occurrence, happens);
                   if (!inner.reading()) return;
                   expect(inner.value(), fmt::format("{}: {}", key, to_one_line(inner.value())),
                          std::move(occurrence));
                 });
  }
  keys.section("summary", "Bounds on figures of the summary.", [&](Keys& inner) {
    for (const std::string_view name : figure_names) {
      inner.raw(name, bounds_shape,
                R"(A number, a range such as 1..4, or a bound such as ">= 2".)");
    }
    if (!inner.done()) return;
    for (const Value& member : inner.value().items) {
      expect(member, member_text(inner.value(), member),
             FigureBound{as::choice<Figure>.read(key_of(member)), read_bounds(member)});
    }
  });
  const std::size_t before = expectations.size();
  if (!keys.done()) return;
  if (settle_property(keys, property, built_in)) {
    Value line = keys.value();
    line.erase("under");
    expect(keys.value(), to_one_line(line), built_in);
  }
  if (final != nullptr) {
    for (const Value& member : final->items) {
      expect(member, member_text(*final, member),
             FinalState{context.nodes(key_of(member)), as::choice<State>.read(member)});
    }
  }
  if (expectations.size() == before) {
    keys.value().refuse(
        "the line expects nothing; give 'final', 'happens', 'never', 'summary' or 'property'");
  }
}

}  // namespace fleet::io::config
