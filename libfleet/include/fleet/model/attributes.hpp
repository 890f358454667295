#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fleet/model/signal.hpp"

// What a signal's source says beyond the fixed keys. A `Signal` has no room for another id, so its
// attributes are the note of its `detail` word, whose text may then be empty.
namespace fleet {

/// For `set_attributes`. A key that is given several times holds a list.
using AttributeList = std::vector<std::pair<std::string, std::string>>;

/// Of the keys and values of one signal.
inline constexpr std::size_t most_attribute_bytes = 1 << 20;

/// Outages and requests keep a label or an id in `detail`, and no policy sees history.
constexpr bool takes_attributes(SignalKind kind) {
  return kind != SignalKind::outage && kind != SignalKind::request && !is_history(kind);
}

/// A view of one signal's attributes, valid until the vocabulary gains a word.
class Attributes {
 public:
  using Entry = std::pair<std::string_view, std::string_view>;

  Attributes(const Signal& signal, const Vocabulary& names)
      : packed_(names.words.note(signal.detail)) {}

  [[nodiscard]] bool empty() const { return packed_.empty(); }
  [[nodiscard]] bool has(std::string_view key) const { return !from(key).empty(); }

  /// The key's first value; empty if it has none.
  std::string_view operator[](std::string_view key) const {
    std::string_view rest = from(key);
    return rest.empty() ? rest : take_entry(rest).second;
  }

  /// The key's values, in the order given.
  [[nodiscard]] std::vector<std::string_view> list(std::string_view key) const {
    std::vector<std::string_view> values;
    for (std::string_view rest = from(key); !rest.empty();) {
      const Entry entry = take_entry(rest);
      if (entry.first != key) break;
      values.push_back(entry.second);
    }
    return values;
  }

  /// Each key with each of its values, in order of key.
  [[nodiscard]] std::vector<Entry> entries() const {
    std::vector<Entry> all;
    for (std::string_view rest = packed_; !rest.empty();) all.push_back(take_entry(rest));
    return all;
  }

  /// Each text follows its length, in three bytes. Throws `std::length_error` past the limit.
  static std::string pack(AttributeList list) {
    std::stable_sort(list.begin(), list.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    std::string packed;
    std::size_t bytes = 0;
    for (const auto& [key, value] : list) {
      bytes += key.size() + value.size();
      if (bytes > most_attribute_bytes) {
        throw std::length_error("the attributes of a signal are past the limit of 1 MiB");
      }
      for (const std::string* text : {&key, &value}) {
        for (const unsigned shift : {16U, 8U, 0U}) {
          packed += static_cast<char>(text->size() >> shift);
        }
        packed += *text;
      }
    }
    return packed;
  }

 private:
  static std::string_view take_text(std::string_view& rest) {
    std::size_t size = 0;
    for (const char byte : rest.substr(0, 3)) size = size << 8U | static_cast<unsigned char>(byte);
    const std::string_view text = rest.substr(3, size);
    rest = rest.substr(3 + size);
    return text;
  }

  static Entry take_entry(std::string_view& rest) { return {take_text(rest), take_text(rest)}; }

  [[nodiscard]] std::string_view from(std::string_view key) const {
    std::string_view rest = packed_;
    for (std::string_view next = rest; !next.empty() && take_entry(next).first != key;) rest = next;
    return rest;
  }

  std::string_view packed_;
};

/// Replaces the signal's attributes. It keeps the text of `detail`, so set that first.
inline void set_attributes(Signal& signal, AttributeList list, Vocabulary& names) {
  const std::string text(names.words[signal.detail]);
  const std::string packed = Attributes::pack(std::move(list));
  signal.detail = text.empty() && packed.empty() ? no_id : names.words.intern(text, packed);
}

}  // namespace fleet
