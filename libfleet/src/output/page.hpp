#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/load.hpp"
#include "fleet/run/summary.hpp"

// What the reports share. A page is the files of web/ around one JSON value, which they draw.
namespace fleet::io {

/// JSON that is safe inside a script element.
struct PageValue {
  std::string json = "null";
};

/// Control characters are made visible, as on a terminal.
PageValue page_text(std::string_view text);
/// Null where it is unknown or not finite.
PageValue page_number(std::optional<double> number);
/// To six digits, which is more than a chart can show.
PageValue page_rounded(std::optional<double> number);
/// In seconds, cut to the millisecond; null for `never`.
PageValue page_time(Time at);
PageValue page_flag(bool flag);
PageValue page_list(const std::vector<PageValue>& values);
PageValue page_texts(const std::vector<std::string>& texts);

struct PageMember {
  std::string_view key;
  PageValue value;
};

PageValue page_object(const std::vector<PageMember>& members);

template <class Range, class Convert>
PageValue page_list(const Range& range, Convert convert) {
  std::vector<PageValue> values;
  values.reserve(range.size());
  for (const auto& each : range) values.push_back(convert(each));
  return page_list(values);
}

/// The nodes' names, and the switch of each.
PageValue page_fleet(const Scenario& scenario);
/// When the run began, if it has dates, and in which zone.
PageValue page_calendar(const Setup& setup);

/// The whole document, from web/KIND.html, web/js/KIND.js and the modules that it imports.
std::string assemble_page(std::string_view kind, std::string_view title, const PageValue& data);

}  // namespace fleet::io
