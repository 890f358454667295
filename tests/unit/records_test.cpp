#include "fleet/io/records.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>

#include "fleet/io/detail/files.hpp"
#include "fleet/io/trace_stream.hpp"

namespace fleet::io {
namespace {

struct ScratchTrace {
  explicit ScratchTrace(const std::string& content) { detail::write_file(path, content); }
  ScratchTrace(const ScratchTrace&) = delete;
  ScratchTrace& operator=(const ScratchTrace&) = delete;
  ~ScratchTrace() { ::unlink(path.c_str()); }

  std::string path =
      std::filesystem::temp_directory_path() / ("fleetsim-trace-" + std::to_string(::getpid()));
};

TEST_CASE("a stream gives the signals of a whole read, in the caller's vocabulary") {
  std::string text;
  for (int line = 0; line < 70'000; ++line) {
    text += R"({"at":)" + std::to_string(line) + R"(,"node":"n)" + std::to_string(line / 9) +
            R"(","kind":"app_fault","job":"j)" + std::to_string(line % 7) + "\",\"gpu\":\"2\"}\n";
  }
  const ScratchTrace trace(text);
  Vocabulary names;
  names.nodes.intern("n5");
  names.words.intern("taken");
  const auto stream = TraceStream::open(trace.path, names);
  REQUIRE(stream);
  std::string streamed;
  for (auto batch = stream->next(); !batch.empty(); batch = stream->next()) {
    for (const Signal& signal : batch) append_trace_line(streamed, signal, names, false);
  }
  CHECK(streamed == text);
  CHECK(names.nodes[0] == "n5");
  CHECK(stream->notes() == read_records({trace.path}).notes);
}

TEST_CASE("a stream refuses a trace that is out of order") {
  const ScratchTrace trace(R"({"at":2,"node":"a","kind":"off_bus"}
{"at":1,"node":"a","kind":"off_bus"})");
  Vocabulary names;
  CHECK_THROWS_AS(TraceStream::open(trace.path, names)->next(), UnsortedTrace);
}

TEST_CASE("only JSON Lines traces are streamed") {
  const ScratchTrace table("at,node,kind\n1,a,off_bus\n");
  Vocabulary names;
  CHECK_FALSE(TraceStream::open(table.path, names));
}

TEST_CASE("a signal keeps its file and line") {
  const Records records = parse_records("t.csv", "at,node,kind\n\n2,a,off_bus\n1,b,off_bus\n");
  REQUIRE(records.signals.size() == 2);
  CHECK(records.names.words[records.signals[0].file] == "t.csv");
  CHECK(records.signals[0].line == 4);
  CHECK(records.names.nodes[0] == "b");
}

TEST_CASE("a requeued job is one job with the work of all its runs") {
  const Records records = parse_records("sacct",
                                        "JobID|Submit|Start|End|NodeList|AllocTRES\n"
                                        "7|0|10|40|n[1-2]|gres/gpu:h100=16,gres/gpu=16\n"
                                        "7|40|50|60|n[2-3]|gres/gpu:h100=16\n");
  REQUIRE(records.jobs.size() == 1);
  CHECK(records.jobs[0].work == 40 * second);
  CHECK(records.jobs[0].nodes == 2);
  CHECK(records.jobs[0].gpus == 16);
}

TEST_CASE("topologies become uplinks") {
  const auto uplinks = [](std::string_view text) {
    std::string all;
    for (const Uplink& uplink : parse_records("topology", text).topology) {
      all += uplink.from + (uplink.from_node ? "-" : "=") + uplink.to + ' ';
    }
    return all;
  };
  CHECK(uplinks("SwitchName=s Switches=l # top\nswitchname=l \\\n  Nodes=n[1-2]\n") ==
        "l=s n1-l n2-l ");
  CHECK(uplinks("host,spine,leaf\na,p,l\nb,q,l\n") == "p/l=p a-p/l q/l=q b-q/l ");
  CHECK_THROWS_AS(uplinks("SwitchName=s Switches=absent\n"), Error);
}

}  // namespace
}  // namespace fleet::io
