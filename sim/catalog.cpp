#include "catalog.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <map>

#include "process.hpp"
#include "util/files.hpp"
#include "util/text.hpp"
#include "util/yaml.hpp"

namespace fleetsim {
namespace {

constexpr std::size_t sha256_digits = 64;

std::string file_name_in(const std::string& url) {
  const std::string path = url.substr(0, url.find_first_of("?#"));
  return path.substr(path.rfind('/') + 1);
}

CatalogEntry read_catalog_entry(const fleet::io::yaml::Value& item) {
  if (!item.is_map()) item.expected("a map");
  CatalogEntry entry{item.key};
  const std::map<std::string_view, std::string*> members{
      {"about", &entry.about},  {"credit", &entry.credit}, {"licence", &entry.licence},
      {"home", &entry.home},    {"url", &entry.url},       {"sha256", &entry.sha256},
      {"replay", &entry.replay}};
  fleet::io::Words keys;
  for (const auto& member : members) keys.push_back(member.first);
  for (const auto& value : item.items) {
    if (!members.contains(value.key)) value.refuse(fleet::io::unknown_word("key", value.key, keys));
    if (!value.is_scalar()) value.expected("text");
    *members.at(value.key) = fleet::io::trim(value.text);
  }
  if (entry.url.empty()) return entry;
  entry.sha256 = fleet::io::lower(entry.sha256);
  if (entry.sha256.size() != sha256_digits ||
      entry.sha256.find_first_not_of("0123456789abcdef") != std::string::npos) {
    item.refuse("a 'url' needs a 'sha256' of 64 hex digits");
  }
  const std::string name = file_name_in(entry.url);
  if ((!entry.url.starts_with("https://") && !entry.url.starts_with("file://")) || name.empty() ||
      name.starts_with('.')) {
    item.refuse("'url' must begin with https:// or file:// and end in a file's name");
  }
  return entry;
}

std::string sha256_of(const std::string& path) {
  auto hashed = run_program({"sha256sum"}, path);
  if (!hashed) hashed = run_program({"shasum", "-a", "256"}, path);
  if (!hashed) throw fleet::io::Error("fetch needs sha256sum or shasum on the PATH");
  if (!hashed->succeeded) throw fleet::io::Error({path}, "cannot compute its SHA-256");
  return hashed->output.substr(0, sha256_digits);
}

void download_checked(const CatalogEntry& entry, const std::string& path) {
  const auto curl = run_program({"curl", "--fail", "--location", "--globoff", "--proto-redir",
                                 "=https", "--connect-timeout", "30", "--show-error",
                                 ::isatty(STDERR_FILENO) == 1 ? "--progress-bar" : "--silent",
                                 "--output", path, "--url", entry.url});
  if (!curl) throw fleet::io::Error("fetch needs curl on the PATH");
  if (!curl->succeeded) throw fleet::io::Error({entry.url}, "the download failed");
  if (const std::string found = sha256_of(path); found != entry.sha256) {
    throw fleet::io::Error({entry.url}, fmt::format("its SHA-256 is {}, not the pinned {}; nothing "
                                                    "was kept",
                                                    found, entry.sha256));
  }
}

}  // namespace

std::vector<CatalogEntry> read_catalog(const std::string& path) {
  const std::string built_in = "traces/catalog.yaml";
  const auto root = path.empty()
                        ? fleet::io::yaml::parse(fleet::io::embedded(built_in).value(), built_in)
                        : fleet::io::yaml::parse(fleet::io::read_file(path), path);
  if (!root.is_map()) root.refuse("a catalog maps each name to its entry");
  std::vector<CatalogEntry> entries;
  entries.reserve(root.items.size());
  for (const auto& item : root.items) entries.push_back(read_catalog_entry(item));
  return entries;
}

std::string download(const CatalogEntry& entry, const std::string& folder) {
  namespace fs = std::filesystem;
  if (entry.url.empty()) {
    throw fleet::io::Error(fmt::format("'{}' has no pinned download; get it from {}", entry.name,
                                       entry.home.empty() ? "its authors" : entry.home));
  }
  std::string path = (fs::path(folder) / file_name_in(entry.url)).string();
  if (fleet::io::is_file(path)) {
    if (sha256_of(path) == entry.sha256) return path;
    throw fleet::io::Error({path}, "a different file is already there; move it, or use --out");
  }
  std::error_code ignored;  // check_writable gives the cause.
  fs::create_directories(folder, ignored);
  fleet::io::check_writable(path);
  const std::string draft = fleet::io::beside(path, fmt::format(".fetch.{}.tmp", ::getpid()));
  const fleet::io::SignalDelay delay;
  try {
    download_checked(entry, draft);
    fs::rename(draft, path);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
  return path;
}

}  // namespace fleetsim
