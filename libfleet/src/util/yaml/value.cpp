#include <fmt/core.h>

#include <utility>

#include "util/yaml.hpp"

namespace fleet::io::yaml {

const Value* Value::find(std::string_view name) const {
  if (!is_map()) return nullptr;
  for (const Value& member : items) {
    if (member.key == name) return &member;
  }
  return nullptr;
}

Value* Value::find(std::string_view name) {
  return const_cast<Value*>(std::as_const(*this).find(name));
}

Value& Value::set(std::string_view name, Value member) {
  member.key = name;
  Value* const earlier = find(member.key);
  return earlier != nullptr ? *earlier = std::move(member) : items.emplace_back(std::move(member));
}

void Value::erase(std::string_view name) {
  std::erase_if(items, [&](const Value& member) { return member.key == name; });
}

Location Value::where() const { return {file ? *file : "", line}; }

void Value::refuse(const std::string& cause) const { throw Error(where(), cause); }

void Value::expected(std::string_view wanted) const {
  std::string found = "nothing";
  if (is_scalar()) found = fmt::format("'{}'", text.substr(0, 80));
  if (is_list()) found = "a list";
  if (is_map()) found = "a map";
  refuse(key.empty() ? fmt::format("expected {}, found {}", wanted, found)
                     : fmt::format("'{}' must be {}, not {}", key, wanted, found));
}

Value scalar(std::string text) { return {.kind = Value::Kind::scalar, .text = std::move(text)}; }

Value string(std::string text) {
  return {.kind = Value::Kind::scalar, .quoted = true, .text = std::move(text)};
}

Value list(std::vector<Value> items) {
  return {.kind = Value::Kind::list, .items = std::move(items)};
}

Value map() { return {.kind = Value::Kind::map}; }

Value key_of(const Value& member) {
  return {
      .kind = Value::Kind::scalar, .line = member.line, .file = member.file, .text = member.key};
}

std::string_view item_name(const Value& item) {
  for (const std::string_view key : {"name", "action"}) {
    if (const Value* name = item.find(key)) return name->text;
  }
  return item.text;
}

}  // namespace fleet::io::yaml
