#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "fleet/kernel/hash.hpp"

// Saves state as bytes that do not depend on the compiler or the CPU. A struct lists its members
// once, for both directions: `void fields(auto& archive) { archive(first, second); }`.
namespace fleet::detail {

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

/// Rises when any struct's `fields` change, so that older bytes are refused and not misread.
inline constexpr std::uint64_t archive_layout = 3;

inline constexpr std::size_t seal_size = 8;

inline std::string seal_of(std::string_view bytes) {
  std::string seal;
  for (std::uint64_t hash = hash_text(bytes); seal.size() < seal_size; hash >>= 8U) {
    seal.push_back(static_cast<char>(hash));
  }
  return seal;
}

/// Adds a checksum. State holds indices that are trusted, so damage must be caught as a whole.
inline std::string sealed(std::string bytes) {
  bytes += seal_of(bytes);
  return bytes;
}

inline std::string_view unsealed(std::string_view bytes) {
  const std::string_view body = bytes.substr(0, std::max(bytes.size(), seal_size) - seal_size);
  if (bytes.substr(body.size()) != seal_of(body)) {
    throw std::invalid_argument("saved state is damaged or cut short");
  }
  return body;
}

class Writer {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  /// Embeds bytes that another `Writer` made, without encoding them again.
  void nested(std::string_view bytes) {
    put(bytes.size());
    bytes_ += bytes;
  }

  [[nodiscard]] std::string bytes() && { return std::move(bytes_); }

 private:
  void put(Scalar auto value) {
    auto rest = static_cast<std::uint64_t>(value);
    for (; rest >= 0x80; rest >>= 7U) bytes_.push_back(static_cast<char>(rest | 0x80U));
    bytes_.push_back(static_cast<char>(rest));
  }
  // Whether `char` is signed depends on the CPU.
  void put(char letter) { put(static_cast<unsigned char>(letter)); }
  void put(double value) { put(std::bit_cast<std::uint64_t>(value)); }

  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <class T, std::size_t size>
  void put(const std::array<T, size>& values) {
    for (const T& value : values) put(value);
  }

  template <class T>
  void put(const std::shared_ptr<T>& pointer) {
    put(pointer != nullptr);
    if (pointer) put(*pointer);
  }

  template <class T>
  requires std::is_class_v<T>
  void put(const T& value) {
    if constexpr (requires { const_cast<T&>(value).fields(*this); }) {
      const_cast<T&>(value).fields(*this);
    } else {
      put(value.size());
      for (const auto& element : value) put(element);
    }
  }

  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  std::string_view nested() {
    const std::uint64_t size = number();
    if (size > bytes_.size()) throw std::invalid_argument("saved state is cut short");
    return std::exchange(bytes_, bytes_.substr(size)).substr(0, size);
  }

  void expect_end() const {
    if (!bytes_.empty()) throw std::invalid_argument("saved state has bytes left over");
  }

 private:
  std::uint64_t number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !bytes_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(bytes_.front());
      bytes_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    throw std::invalid_argument("saved state is cut short");
  }

  template <Scalar T>
  void get(T& value) {
    value = static_cast<T>(number());
  }
  void get(double& value) { value = std::bit_cast<double>(number()); }

  template <class First, class Second>
  void get(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <class T, std::size_t size>
  void get(std::array<T, size>& values) {
    for (T& value : values) get(value);
  }

  template <class T>
  void get(std::shared_ptr<T>& pointer) {
    pointer = nullptr;
    if (number() == 0) return;
    auto value = std::make_shared<std::remove_const_t<T>>();
    get(*value);
    pointer = std::move(value);
  }

  template <class T>
  requires std::is_class_v<T>
  void get(T& value) {
    if constexpr (requires { value.fields(*this); }) {
      value.fields(*this);
    } else {
      value.clear();
      for (std::uint64_t left = number(); left > 0; --left) {
        auto element = blank_element<T>();
        get(element);
        value.insert(value.end(), std::move(element));
      }
    }
  }

  template <class Container>
  static auto blank_element() {
    if constexpr (requires { typename Container::mapped_type; }) {
      return std::pair<typename Container::key_type, typename Container::mapped_type>{};
    } else {
      return typename Container::value_type{};
    }
  }

  std::string_view bytes_;
};

}  // namespace fleet::detail
