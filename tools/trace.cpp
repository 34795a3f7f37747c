// fpmath trace: the lines of any program that meet subnormals, and what flushing does to it.
#include "fpmath/utils/trace/trace.h"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/trace/report.h"

namespace fpmath {
namespace {

struct TraceArguments {
  trace::Request request;
  std::vector<std::string> events{"subnormal"};
  std::vector<std::string> files;
  int top = 20;
  std::optional<OutputFile> text;
  std::optional<OutputFile> json;
};

trace::Request request_of(const CLI::App& command, const TraceArguments& options) {
  trace::Request request = options.request;
  if (request.command.empty()) throw Error("name a program: fpmath trace -- PROGRAM ARGUMENT...");
  const auto wanted = [&](const char* event) {
    return std::ranges::count(options.events, event) + std::ranges::count(options.events, "all") >
           0;
  };
  request.orders.subnormals = wanted("subnormal");
  request.orders.nans = wanted("nan");
  request.orders.infinities = wanted("inf");
  if (command.count("--denormals") == 0) request.modes.clear();
  for (const char* option : {"--compare", "--repeat"}) {
    if (command.count(option) > 0 && request.modes.size() < 2) {
      throw Error("{} needs two modes, as in --denormals ieee,ftz-daz", option);
    }
  }
  for (const std::string& file : options.files) request.files.push_back(trace::output_named(file));
  request.divert_output = is_printed(options.json);
  return request;
}

ExitStatus run(const CLI::App& command, const TraceArguments& options) {
  const trace::Request request = request_of(command, options);
  const trace::TraceResult findings = conduct(request);
  if (options.json) options.json->write(findings_json(request, findings));
  const std::string text = findings_text(request, findings, options.top);
  if (options.text) {
    options.text->write(text);
  } else if (!request.divert_output) {
    std::fputs(text.c_str(), stderr);
  }
  trace::end_like(findings.traced.ending);
}

}  // namespace

Command add_trace_command(CLI::App& app) {
  const auto options = std::make_shared<TraceArguments>();
  trace::Request& request = options->request;
  CLI::App* command =
      app.add_subcommand("trace", "Find the lines of a program that make or consume subnormals");
  add_positional(*command, "program", request.command, "The program and its arguments, after --");
  command->positionals_at_end();
  add_value(*command, "--events", "KINDS", options->events,
            "subnormal (default), nan, inf, a list, or all")
      ->transform(
          CLI::IsMember({"subnormal", "nan", "inf", "all"}, CLI::ignore_case).description(""))
      ->delimiter(',');
  command->add_flag("--exact", request.orders.exact, "Count every event, at microseconds each");
  add_denormals_option(*command, request.modes);
  command->get_option("--denormals")
      ->description("Trace the first of these modes and compare the others, as in ieee,ftz-daz");
  add_value(*command, "--compare", "FILE", options->files,
            "Also compare the numbers in this file of the program's; may be repeated");
  add_integer(*command, "--repeat", request.turns, 1, 1000,
              "Time the modes in N turns (default: 5 to 15)");
  add_integer(*command, "--top", options->top, 1, 1 << 20, "Print at most N sites (default: 20)");
  add_output_option(*command, "-o,--output", options->text,
                    "Write the report to this file, and not to standard error");
  add_json_option(*command, options->json);
  return {command, [command, options] { return run(*command, *options); }};
}

}  // namespace fpmath
