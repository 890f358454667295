// The only file that knows of Python. Arrays cross as plain buffers, so one build serves any NumPy.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <utility>

#include "subject.hpp"
#include "util/files.hpp"

namespace fleetsim::python {
namespace {

namespace py = pybind11;
using fleet::io::FileSystem;
using Files = decltype(FileSystem::Contents::files);
using Folders = decltype(FileSystem::Contents::folders);

template <class Number>
std::vector<Number> numbers_in(const py::buffer& buffer) {
  const py::buffer_info view = buffer.request();
  if (view.ndim != 1 || view.itemsize != sizeof(Number) ||
      (view.size > 1 && view.strides[0] != view.itemsize)) {
    throw py::type_error("expected a flat, contiguous array of 64-bit numbers");
  }
  const auto* const first = static_cast<const Number*>(view.ptr);
  return {first, first + view.size};
}

class Session {
 public:
  Session(Files files, Folders folders, int disk)
      : files_({std::move(files), std::move(folders)}, static_cast<FileSystem::Disk>(disk)) {}

  void add_grid(const std::string& metric, const Words& nodes, const py::buffer& times,
                const py::buffer& values, bool absolute) {
    fleet::io::MetricGrid& grid = grids_.all.emplace_back();
    grid = {metric, "", {}, numbers_in<fleet::Time>(times), numbers_in<double>(values)};
    for (const std::string& node : nodes) grid.peers.push_back({node, ""});
    grids_.absolute = absolute;
  }

  void open(const std::string& command, const Words& words, Watch& watch) {
    const py::gil_scoped_release released;
    subject_ = open_subject(command, words, files_, std::exchange(grids_, {}), watch);
  }

  py::bytes ask(const std::string& name, const Words& given, Watch& watch) {
    if (!subject_) throw py::value_error("the session is not open");
    std::string answer;
    {
      const py::gil_scoped_release released;
      answer = subject_->answer({name, given, watch});
    }
    return {answer};
  }

  /// As bytes, since neither a path nor a file need be UTF-8.
  py::tuple pack() {
    const FileSystem::Contents contents = files_.pack();
    py::dict files;
    py::dict folders;
    for (const auto& [path, content] : contents.files) files[py::bytes(path)] = py::bytes(content);
    for (const auto& [path, below] : contents.folders) {
      py::list paths;
      for (const std::string& each : below) paths.append(py::bytes(each));
      folders[py::bytes(path)] = paths;
    }
    return py::make_tuple(files, folders);
  }

  void write(const std::string& path, const std::string& content) const try {
    files_.write(path, content);
  } catch (const fleet::io::WriteError& error) {
    errno = error.number;
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, path.c_str());
    throw py::error_already_set();
  }

  void abandon() const { files_.abandon(); }

 private:
  FileSystem files_;
  Grids grids_;
  std::unique_ptr<Subject> subject_;
};

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const fleet::io::Error& error) {
    const py::object type = py::module_::import("fleetsim._native").attr("Refusal");
    const py::tuple arguments =
        py::make_tuple(py::bytes(error.cause()), py::bytes(error.where().file), error.where().line);
    PyErr_SetObject(type.ptr(), arguments.ptr());
  }
}

void define(py::module_& module) {
  module.attr("version") = FLEETSIM_VERSION;
  const py::exception<fleet::io::Error> refusal(module, "Refusal");
  py::register_local_exception_translator(translate);
  py::class_<Watch>(module, "Watch")
      .def(py::init())
      .def("cancel", [](Watch& watch) { watch.cancelled = true; })
      .def("progress",
           [](Watch& watch) { return std::pair(watch.done.load(), watch.total.load()); });
  py::class_<Session>(module, "Session")
      .def(py::init<Files, Folders, int>())
      .def("add_grid", &Session::add_grid)
      .def("open", &Session::open)
      .def("ask", &Session::ask)
      .def("pack", &Session::pack)
      .def("write", &Session::write)
      .def("abandon", &Session::abandon);
}

}  // namespace
}  // namespace fleetsim::python

PYBIND11_MODULE(_native, module) { fleetsim::python::define(module); }
