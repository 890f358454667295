#include <set>
#include <stdexcept>
#include <utility>

#include "output/page.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace fleet::io {
namespace {

std::string_view web_file(const std::string& name) {
  const auto content = embedded("web/" + name);
  if (!content) throw std::logic_error("the build did not embed web/" + name);
  return *content;
}

/// Appends a module after those that it imports. They then share one scope, since a page in a
/// single file has nothing to import from.
void append_module(std::string& script, const std::string& name, std::set<std::string>& added) {
  if (!added.insert(name).second) return;
  std::string own;
  bool importing = false;
  for (std::string_view line : split(web_file("js/" + name), '\n')) {
    importing = importing || line.starts_with("import ");
    if (!importing) {
      constexpr std::string_view keyword = "export ";
      if (line.starts_with(keyword)) line.remove_prefix(keyword.size());
      (own += line) += '\n';
    } else if (const std::size_t path = line.find("\"./"); path != std::string_view::npos) {
      const std::string_view rest = line.substr(path + 3);
      append_module(script, std::string(rest.substr(0, rest.find('"'))), added);
      importing = false;
    }
  }
  script += own;
}

std::string style_sheets() {
  std::string style;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with("web/css/")) style += file.content;
  }
  return style;
}

}  // namespace

std::string assemble_page(std::string_view kind, std::string_view title, const json::Value& data) {
  std::string script;
  std::set<std::string> added;
  append_module(script, std::string(kind) + ".js", added);
  // In the order in which they stand, so that text which was put in is never searched.
  const std::array<std::pair<std::string_view, std::string>, 5> slots{{
      {"@title@", xml_text(title)},
      {"<!--@style@-->", "<style>\n" + style_sheets() + "</style>"},
      {"<!--@body@-->", std::string(web_file(std::string(kind) + ".html"))},
      {"<!--@data@-->",
       R"(<script type="application/json" id="data">)" + page_json(data) + "</script>"},
      {"<!--@script@-->", "<script type=\"module\">\n" + script + "</script>"},
  }};
  std::string page;
  std::string_view rest = web_file("page.html");
  for (const auto& [marker, content] : slots) {
    const std::size_t at = rest.find(marker);
    if (at == std::string_view::npos) throw std::logic_error("web/page.html lacks a marker");
    (page += rest.substr(0, at)) += content;
    rest.remove_prefix(at + marker.size());
  }
  return page += rest;
}

}  // namespace fleet::io
