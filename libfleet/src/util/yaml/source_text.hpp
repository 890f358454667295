#pragma once

#include <string>
#include <string_view>

namespace fleet::io::yaml {

/// The bytes of a file as UTF-8 with no byte-order mark and plain line ends. Refuses binary data.
std::string source_text(std::string_view bytes, const std::string& file);

}  // namespace fleet::io::yaml
