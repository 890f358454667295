#include "util/json.hpp"

#include <fmt/core.h>

#include <cmath>

namespace fleet::io::json {
namespace {

/// `gap` follows each comma and colon.
void append_line(std::string& out, const Value& value, std::string_view gap, Quote quote) {
  using enum Value::Kind;
  if (value.kind == literal || value.kind == string) {
    out += value.kind == string ? quote(value.text) : value.text;
    return;
  }
  out += value.kind == object ? '{' : '[';
  for (const Value& item : value.items) {
    if (&item != value.items.data()) (out += ',') += gap;
    if (value.kind == object) (out += quote(item.key) + ':') += gap;
    append_line(out, item, gap, quote);
  }
  out += value.kind == object ? '}' : ']';
}

std::string block_text(const Value& value, const Layout& layout, std::size_t indent) {
  std::string line;
  append_line(line, value, " ", layout.quote);
  if (value.items.empty() || line.size() + (layout.counts_indent ? indent : 0) <= layout.width) {
    return line;
  }
  std::string out(1, line.front());
  for (const Value& item : value.items) {
    out.append(out.size() == 1 ? "\n" : ",\n").append(indent + 2, ' ');
    if (value.kind == Value::Kind::object) out += layout.quote(item.key) + ": ";
    out += block_text(item, layout, indent + 2);
  }
  return out.append("\n").append(indent, ' ') + line.back();
}

}  // namespace

std::string number_text(std::optional<double> number) {
  if (!number || !std::isfinite(*number)) return "null";
  if (*number == std::floor(*number)) return fmt::format("{:.0f}", *number + 0.0);  // Never -0.
  return fmt::format("{}", *number);
}

Value& Value::add(std::string_view name, Value member) {
  items.emplace_back(std::move(member)).key = name;
  return *this;
}

Value literal(std::string text) {
  Value value;
  value.text = std::move(text);
  return value;
}

Value list(std::vector<Value> items) {
  Value value;
  value.kind = Value::Kind::list;
  value.items = std::move(items);
  return value;
}

Value object(std::initializer_list<std::pair<std::string_view, Value>> members) {
  Value value;
  value.kind = Value::Kind::object;
  for (const auto& [name, member] : members) value.add(name, member);
  return value;
}

std::string compact(const Value& value, Quote quote) {
  std::string out;
  append_line(out, value, "", quote);
  return out;
}

std::string pretty(const Value& value, const Layout& layout) {
  return block_text(value, layout, 0) + '\n';
}

}  // namespace fleet::io::json
