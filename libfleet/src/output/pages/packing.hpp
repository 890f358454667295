#pragma once

#include <span>

#include "output/report_sink.hpp"

namespace fleet::io {

/// The entries with their phrases and verdicts, as web/js/history.js reads them. An entry takes
/// about ten bytes, where JSON would take two hundred.
json::Value pack_entries(std::span<const PageEntry> entries, const Names& phrases,
                         const Setup& setup);

}  // namespace fleet::io
