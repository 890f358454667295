#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "fleet/kernel/enum_names.hpp"
#include "util/escapes.hpp"

// Writes all JSON: a document as a `Value`, and the lines of a log or a trace with `ObjectWriter`.
namespace fleet::io::json {

/// `null`, an integer, or the shortest decimal that reads back the same.
std::string number_text(std::optional<double> number);

struct Value {
  enum class Kind : std::uint8_t { literal, string, list, object };

  Value() = default;
  /// From a truth value, a number, an enum's name, text, an optional, or a range of any of these.
  template <class T>
  Value(const T& from) {  // NOLINT(google-explicit-constructor)
    if constexpr (std::is_same_v<T, bool>) {
      text = from ? "true" : "false";
    } else if constexpr (std::is_integral_v<T>) {
      text = std::to_string(from);
    } else if constexpr (std::is_floating_point_v<T>) {
      text = number_text(from);
    } else if constexpr (std::is_enum_v<T>) {
      *this = name_of(from);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      kind = Kind::string;
      text = from;
    } else if constexpr (requires { from.has_value(); }) {
      if (from) *this = *from;
    } else {
      kind = Kind::list;
      for (const auto& each : from) items.emplace_back(each);
    }
  }

  /// Adds a member to an object.
  Value& add(std::string_view name, Value member);

  Kind kind = Kind::literal;
  std::string key;  ///< Where it is a member of an object.
  std::string text = "null";
  std::vector<Value> items;
};

/// Text that is JSON already.
Value literal(std::string text);
Value object(std::initializer_list<std::pair<std::string_view, Value>> members = {});
Value list(std::vector<Value> items = {});

Value list(const auto& range, const auto& convert) {
  Value all = list();
  for (const auto& each : range) all.items.emplace_back(convert(each));
  return all;
}

using Quote = std::string (*)(std::string_view);

/// On one line, with no spaces.
std::string compact(const Value& value, Quote quote = json_string);

struct Layout {
  std::size_t width = 100;  ///< A list or an object that is longer gets a line for each item.
  bool counts_indent = true;
  Quote quote = json_string;
};

/// Indented, and with a line end.
std::string pretty(const Value& value, const Layout& layout = {});

/// Appends one compact object without building it first. Keys are not escaped.
class ObjectWriter {
 public:
  explicit ObjectWriter(TextBuffer& out) : out_(out) {}

  /// The caller appends the value.
  TextBuffer& key(std::string_view name) {
    return out_ << std::exchange(separator_, ',') << '"' << name << "\":";
  }

  /// Leaves out empty text.
  void text(std::string_view name, std::string_view value) {
    if (value.empty()) return;
    if (is_plain<'"', '\\', '<'>(value)) {
      key(name) << '"' << value << '"';
    } else {
      key(name) << json_string(value);
    }
  }

  TextBuffer& close() { return out_ << '}'; }

 private:
  TextBuffer& out_;
  char separator_ = '{';
};

}  // namespace fleet::io::json
