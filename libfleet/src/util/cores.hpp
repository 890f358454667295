#pragma once

namespace fleet::io {

/// Those that this process may run on.
unsigned usable_cores();

}  // namespace fleet::io
