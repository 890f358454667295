#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>

#include "fleet/io/log.hpp"
#include "fleet/study/options.hpp"

// Each class here is one call's result. Its constructor and methods may take long, so they take a
// `Progress` and release the GIL. Its properties are quick.
namespace fleetsim::python {

namespace py = pybind11;
namespace io = fleet::io;
namespace study = fleet::study;
using study::OptionValues;
using Words = std::vector<std::string>;

/// Lets another thread follow one call, and cancel it.
struct Progress : fleet::Sink {
  [[nodiscard]] bool wants_verdicts() const override { return false; }
  void progress(fleet::Time /*now*/) override {
    if (cancelled) throw study::Cancelled();
  }

  study::Work work(const OptionValues& options) {
    return {options.threads(), [this](std::size_t so_far, std::size_t of) {
              done = so_far;
              total = of;
              return !cancelled;
            }};
  }

  std::atomic<bool> cancelled = false;
  std::atomic<std::size_t> done = 0;
  std::atomic<std::size_t> total = 0;
};

/// Becomes a `str`, though the user's input need not be UTF-8.
struct Text {
  Text(std::string given) : bytes(std::move(given)) {}
  std::string bytes;
};

inline std::vector<Text> texts(const auto& all) { return {all.begin(), all.end()}; }

inline constexpr py::call_guard<py::gil_scoped_release> no_gil;

template <class Result, class... More>
class ResultClass {
 public:
  ResultClass(py::module_& module, const char* name) : type_(module, name) {
    type_.def(py::init<Progress&, const Words&, const OptionValues&, More...>(), no_gil);
  }

  ResultClass& method(const char* name, auto function) {
    type_.def(name, function, no_gil);
    return *this;
  }

  ResultClass& property(const char* name, auto getter) {
    type_.def_property_readonly(name, getter);
    return *this;
  }

 private:
  py::class_<Result> type_;
};

/// Arrays cross as plain buffers, so that one build serves any NumPy.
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

/// Runs `setup`, and returns its log as JSON Lines or for people.
Text log_of(const io::Setup& setup, bool json, Progress& progress);

/// The input, the side and the log of each run on the first seed.
std::vector<std::tuple<Text, std::string, Text>> logs_of(const study::Comparison& comparison);

/// `connect` makes a `_controller.Talk`.
void add_controller(OptionValues& options, const std::string& name, py::object connect,
                    const std::string& version);

void define_compare(py::module_& module);
void define_detect(py::module_& module);
void define_explore(py::module_& module);
void define_run(py::module_& module);
void define_sweep(py::module_& module);
void define_tune(py::module_& module);
void define_validate(py::module_& module);

}  // namespace fleetsim::python

template <>
struct pybind11::detail::type_caster<fleetsim::python::Text> {
  static constexpr auto name = const_name("str");
  static handle cast(const fleetsim::python::Text& text, return_value_policy /*policy*/,
                     handle /*parent*/) {
    return PyUnicode_DecodeUTF8(text.bytes.data(), std::ssize(text.bytes), "replace");
  }
};
