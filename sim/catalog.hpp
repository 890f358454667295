#pragma once

#include <string>
#include <vector>

namespace fleetsim {

/// A public data set. Only one with a `url` and a `sha256` can be fetched.
struct CatalogEntry {
  std::string name;
  std::string about;
  std::string credit;
  std::string licence;
  std::string home;
  std::string url;
  std::string sha256;
  std::string replay;  ///< The options to replay it with.
};

/// The built-in catalog if `path` is empty.
std::vector<CatalogEntry> read_catalog(const std::string& path);

/// Saves the entry's file in `folder` if its SHA-256 is the pinned one, and returns its path.
std::string download(const CatalogEntry& entry, const std::string& folder);

}  // namespace fleetsim
