#pragma once

#include <cstdint>
#include <string>

#include "fleet/io/file_system.hpp"

namespace fleet::io {

enum class YamlKind : std::uint8_t { scenario, policy, other };

/// In doubt a file is a scenario, so that a broken one is reported and not passed over.
YamlKind yaml_kind(const std::string& path, const FileSystem& files);

}  // namespace fleet::io
