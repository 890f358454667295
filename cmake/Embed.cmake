# Writes OUTPUT, a source file that holds each of FILES under its path from ROOT.
set(entries "")
list(SORT FILES)
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"util/files.hpp\"

const std::vector<fleet::io::EmbeddedFile>& fleet::io::embedded_files() {
  static const std::vector<EmbeddedFile> files{
${entries}  };
  return files;
}
")
