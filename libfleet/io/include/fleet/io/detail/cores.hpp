#pragma once

namespace fleet::io::detail {

/// Those that this process may run on.
unsigned usable_cores();

}  // namespace fleet::io::detail
