#pragma once

#include <string>
#include <string_view>

#include "ingest/table.hpp"

namespace fleet::io {

/// Divides a row into trimmed cells, which may point into `unquoted`. False if a quote is open.
bool split_cells(std::string_view row, const TableLayout& layout, Words& cells,
                 std::string& unquoted);

/// The lines of the text, less those that only go on with a quoted cell.
Words lines_outside_cells(std::string_view text, const TableLayout& layout);

}  // namespace fleet::io
