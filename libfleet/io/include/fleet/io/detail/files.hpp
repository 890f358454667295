#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/io/error.hpp"

namespace fleet::io::detail {

/// A whole small file. `named_at` is where the input asked for it, for the error.
std::string read_file(const std::string& path, const Location& named_at = {});

/// Replaces `path` in one step, so a kill or a full disk leaves the earlier file whole.
void write_file(const std::string& path, std::string_view content);
/// Throws now if `write_file` would have nowhere to write, before any long work is done.
void check_writable(const std::string& path);
/// Throws on a full disk or a closed pipe.
void write_standard_output(std::string_view text);

bool is_file(const std::string& path);
bool is_folder(const std::string& path);
/// `path` as seen from the folder that holds `file`.
std::string beside(const std::string& file, const std::string& path);
/// Every file below `folder`, sorted, without hidden files and folders.
std::vector<std::string> files_below(const std::string& folder);

struct EmbeddedFile {
  std::string_view path;  ///< From the root of the source tree: "policies/default.yaml".
  std::string_view content;
};

/// The files that the build puts into the binary, sorted by path.
const std::vector<EmbeddedFile>& embedded_files();
std::optional<std::string_view> embedded(std::string_view path);

}  // namespace fleet::io::detail
