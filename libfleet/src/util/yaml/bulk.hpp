#pragma once

#include <memory>
#include <string>
#include <vector>

#include "util/yaml.hpp"

namespace fleet::io::yaml {

/// yaml-cpp is slow on long lists. This reads each top-level key whose block is nothing but lines
/// of `- {key: word, ...}`, and leaves empty lines in their place in `text`.
std::vector<Value> take_plain_lists(std::string& text,
                                    const std::shared_ptr<const std::string>& file);

}  // namespace fleet::io::yaml
