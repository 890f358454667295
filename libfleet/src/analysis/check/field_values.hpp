#pragma once

#include <optional>
#include <vector>

#include "fleet/io/fields.hpp"
#include "util/text.hpp"

namespace fleet::io {

/// Every value that the field can have in such an event; absent where it is free text or a number.
std::optional<Words> possible_values(Field field, Event event, const Setup& setup,
                                     const std::vector<const Policy*>& policies);

}  // namespace fleet::io
