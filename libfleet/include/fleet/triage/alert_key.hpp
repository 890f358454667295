#pragma once

#include <compare>
#include <cstdint>

#include "fleet/model/signal.hpp"

namespace fleet::detail {

/// What `same_alert` compares, as the key of a map in which a node's alerts lie together.
struct AlertKey {
  NodeId node = 0;
  NameId gpu = 0;
  NameId name = 0;
  std::uint32_t code = 0;
  SignalKind kind{};

  static AlertKey of(const Signal& signal) {
    return {signal.node, signal.gpu, signal.name, signal.code, signal.kind};
  }

  auto operator<=>(const AlertKey&) const = default;
  void fields(auto& archive) { archive(node, gpu, name, code, kind); }
};

}  // namespace fleet::detail
