// yaml-cpp's emitter would save nothing, since it leaves quoting and line lengths to its caller.
#include <algorithm>

#include "util/json.hpp"
#include "util/scalars.hpp"
#include "util/text.hpp"
#include "util/yaml.hpp"

namespace fleet::io::yaml {
namespace {

constexpr std::size_t widest_line = 100;

bool looks_typed(std::string_view text) {
  const std::string word = lower(text);
  const Words reserved{"true", "false", "yes", "no", "on", "off", "null"};
  return parse_number(text) || std::find(reserved.begin(), reserved.end(), word) != reserved.end();
}

bool is_bare_word(std::string_view text) {
  const auto is_word_letter = [](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
  };
  if (text.empty() || text.ends_with(' ') || lower(text) == "null") return false;
  if (!is_word_letter(text[0]) && !parse_number(text)) return false;
  return std::all_of(text.begin(), text.end(), [&](char letter) {
    return is_word_letter(letter) ||
           std::string_view(" -./+%@()").find(letter) != std::string::npos;
  });
}

/// In double quotes, which YAML and JSON read alike.
std::string in_quotes(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string out = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte == 0x7F) {
      out += {'\\', 'u', '0', '0', digits[byte / 16], digits[byte % 16]};
      continue;
    }
    if (letter == '"' || letter == '\\') out += '\\';
    out += letter;
  }
  return out + '"';
}

std::string spelled(const std::string& text, bool is_text) {
  return is_bare_word(text) && !(is_text && looks_typed(text)) ? text : in_quotes(text);
}

std::string key_text(const Value& parent, const Value& item) {
  return parent.is_map() ? spelled(item.key, false) + ": " : "";
}

bool holds_maps(const Value& value) {
  return value.is_list() && value.items.size() > 1 && value.items[0].is_map();
}

/// The first line is not indented, since it may follow a dash.
void append_block(std::string& out, const Value& value, std::size_t indent) {
  for (const Value& item : value.items) {
    if (&item != value.items.data()) out.append(indent, ' ');
    const std::string lead = value.is_map() ? key_text(value, item) : "- ";
    const std::string line = lead + to_one_line(item);
    if (item.items.empty() || (indent + line.size() <= widest_line && !holds_maps(item))) {
      out += line + '\n';
      continue;
    }
    out += lead;
    if (value.is_map()) {
      out.back() = '\n';
      out.append(indent + 2, ' ');
    }
    append_block(out, item, indent + 2);
  }
}

json::Value as_json(const Value& value) {
  if (value.is_scalar()) {
    const bool typed = parse_number(value.text) || value.text == "true" || value.text == "false";
    return typed && !value.quoted ? json::literal(value.text) : value.text;
  }
  if (!value.is_list() && !value.is_map()) return {};
  json::Value all = value.is_map() ? json::object() : json::list();
  for (const Value& item : value.items) all.add(item.key, as_json(item));
  return all;
}

}  // namespace

std::string to_one_line(const Value& value) {
  if (value.is_scalar()) return spelled(value.text, value.quoted);
  if (!value.is_list() && !value.is_map()) return "null";
  std::string out = value.is_map() ? "{" : "[";
  for (const Value& item : value.items) {
    if (out.size() > 1) out += ", ";
    out += key_text(value, item) + to_one_line(item);
  }
  return out + (value.is_map() ? '}' : ']');
}

std::string to_yaml(const Value& value) {
  if (value.items.empty()) return to_one_line(value) + '\n';
  std::string out;
  append_block(out, value, 0);
  return out;
}

std::string to_json(const Value& value) {
  return json::pretty(as_json(value), {.quote = in_quotes});
}

}  // namespace fleet::io::yaml
