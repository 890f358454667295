#include "pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "field_values.hpp"
#include "fleet/io/summary.hpp"
#include "fleet/model/matcher.hpp"
#include "util/scalars.hpp"

namespace fleet::io {
namespace {

using Term = DecisionPattern::Term;

bool accepts_any(const Term& term, const Words& values) {
  return std::any_of(values.begin(), values.end(),
                     [&](std::string_view value) { return term.accepts(value); });
}

const Term* term_for(const std::vector<Term>& terms, Field field) {
  const auto found = std::find_if(terms.begin(), terms.end(),
                                  [&](const Term& term) { return term.field == field; });
  return found == terms.end() ? nullptr : &*found;
}

Term read_term(const std::string& key, const std::string& value, const Location& where,
               const Setup& setup) {
  const auto field = enum_named<Field>(key);
  if (!field) throw Error(where, unknown_word("decision field", key, words_of(field_names)));
  if (*field == Field::node && setup.scenario.names.nodes.find(value) == no_id &&
      value.find_first_of("[,") != std::string::npos) {
    return {*field, expand_hosts(value, where)};
  }
  if (!is_number(*field) || value.find_first_of("*?") != std::string::npos) {
    return {*field, {value}};
  }
  const auto number = parse_number(value);
  if (!number || *number < 0) {
    throw Error(where, fmt::format("'{}' must be a number, not '{}'", key, value));
  }
  return {*field, {figure_text(number)}};
}

/// Refuses a value that the field has in no event at all.
void check_spelling(const Term& term, const Location& where, const Setup& setup,
                    const std::vector<const Policy*>& policies) {
  Words known;
  for (std::size_t event = 0; event < event_names.size(); ++event) {
    if (!events_with(term.field).contains(static_cast<Event>(event))) continue;
    const auto values = possible_values(term.field, static_cast<Event>(event), setup, policies);
    if (!values) return;
    known.insert(known.end(), values->begin(), values->end());
  }
  std::sort(known.begin(), known.end());
  known.erase(std::unique(known.begin(), known.end()), known.end());
  const bool is_state = term.field == Field::from || term.field == Field::to;
  for (const std::string& glob : term.globs) {
    if (accepts_any({term.field, {glob}}, known)) continue;
    throw Error(where, unknown_word(is_state ? "state" : name_of(term.field), glob, known));
  }
}

bool lifecycle_allows(const std::vector<Term>& terms) {
  const auto allows = [&](Field field, State state) {
    const Term* const term = term_for(terms, field);
    return term == nullptr || term->accepts(name_of(state));
  };
  for (std::size_t pair = 0; pair < state_names.size() * state_names.size(); ++pair) {
    const auto from = static_cast<State>(pair / state_names.size());
    const auto to = static_cast<State>(pair % state_names.size());
    if (term_for(terms, Field::action) != nullptr && to != State::remediating) continue;
    if (term_for(terms, Field::test) != nullptr && to != State::validating) continue;
    if (successors(from).contains(to) && allows(Field::from, from) && allows(Field::to, to)) {
      return true;
    }
  }
  return false;
}

bool can_occur(const std::vector<Term>& terms, const Setup& setup,
               const std::vector<const Policy*>& policies) {
  for (std::size_t index = 0; index < event_names.size(); ++index) {
    const auto event = static_cast<Event>(index);
    const auto possible = [&](const Term& term) {
      if (!events_with(term.field).contains(event)) return false;
      const auto values = possible_values(term.field, event, setup, policies);
      return !values || std::all_of(term.globs.begin(), term.globs.end(), [&](const auto& glob) {
        return accepts_any({term.field, {glob}}, *values);
      });
    };
    if (std::all_of(terms.begin(), terms.end(), possible) &&
        (event != Event::transition || lifecycle_allows(terms))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool DecisionPattern::Term::accepts(std::string_view text) const {
  return std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
    return fleet::detail::glob_match(glob, text);
  });
}

DecisionPattern::DecisionPattern(const Occurrence& occurrence, const Location& where,
                                 const Setup& setup, const OtherPolicies& others) {
  for (const auto& [key, value] : occurrence.fields) {
    terms_.push_back(read_term(key, value, where, setup));
  }
  if (occurrence.from > occurrence.until) throw Error(where, "'after' is later than 'before'");
  if (occurrence.from > setup.scenario.duration.value_or(never)) {
    throw Error(
        where, fmt::format("the run ends at {}, before {}", duration_text(*setup.scenario.duration),
                           duration_text(occurrence.from)));
  }
  if (can_occur(terms_, setup, {&setup.policy})) return;
  std::vector<const Policy*> policies = others();
  policies.push_back(&setup.policy);
  if (can_occur(terms_, setup, policies)) return;
  std::vector<std::string> written;
  for (const Term& term : terms_) {
    check_spelling(term, where, setup, policies);
    const std::string key(name_of(term.field));
    written.push_back(fmt::format("{}: {}", key, occurrence.fields.at(key)));
  }
  throw Error(where, fmt::format("no decision can have all of {{{}}}; '--format jsonl' shows the "
                                 "fields of each",
                                 join(words_of(written), ", ")));
}

std::size_t DecisionPattern::fits(std::span<const FieldValue> decision) const {
  const auto value_of = [&](Field field) {
    for (const FieldValue& value : decision) {
      if (value.field == field) return value.text;
    }
    return std::string_view{};
  };
  return std::count_if(terms_.begin(), terms_.end(), [&](const Term& term) {
    std::string_view text = value_of(term.field);
    if (text.empty() && term.field == Field::subject) text = value_of(Field::node);
    return !text.empty() && term.accepts(text);
  });
}

}  // namespace fleet::io
