// fpmath report: stored results as an HTML page, Markdown or CSV.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>

#include "fpmath/tools/commands.h"
#include "fpmath/tools/options.h"
#include "fpmath/utils/report/overview.h"
#include "fpmath/utils/report/schema/reader.h"
#include "fpmath/utils/support/error.h"

namespace fpmath {
namespace {

struct ReportArguments {
  std::vector<std::string> files;
  std::vector<std::string> outputs;
  std::string format;
  std::string title = "fpmath report";
};

using ReportWriter = std::string (*)(const report::Overview&);

ReportWriter writer_for(const std::string& path, const std::string& format) {
  const std::string extension =
      lower_case(format.empty() ? std::filesystem::path(path).extension().string() : '.' + format);
  if (extension == ".html" || extension == ".htm") return report::overview_html;
  if (extension == ".md" || extension == ".markdown") return report::overview_markdown;
  if (extension == ".csv") return report::overview_csv;
  if (!format.empty()) throw Error("--format takes html, md or csv, not '{}'", format);
  if (path == "-") return report::overview_markdown;
  throw Error("'{}' does not end in .html, .md or .csv; --format names the format", path);
}

ExitStatus run_report(const ReportArguments& arguments) {
  std::vector<std::pair<OutputFile, ReportWriter>> outputs;
  outputs.reserve(arguments.outputs.size());
  for (const std::string& path : arguments.outputs) {
    outputs.emplace_back(OutputFile(path), writer_for(path, arguments.format));
  }
  std::vector<report::Document> documents;
  documents.reserve(arguments.files.size());
  for (const std::string& file : arguments.files) documents.push_back(report::read_document(file));
  const report::Overview overview = report::arrange(documents, arguments.title);
  for (const auto& [file, writer] : outputs) file.write(writer(overview));
  return ExitStatus::done;
}

}  // namespace

Command add_report_command(CLI::App& app) {
  const auto arguments = std::make_shared<ReportArguments>();
  CLI::App* command =
      app.add_subcommand("report", "Turn stored results into an HTML page, Markdown or CSV");
  add_positional(*command, "FILE", arguments->files, "JSON of audit, conform, stencil or bench")
      ->required();
  add_value(*command, "-o,--output", "OUT", arguments->outputs,
            "A .html, .md or .csv file, or - for standard output; may be repeated")
      ->required();
  add_value(*command, "--format", "html|md|csv", arguments->format,
            "The format, whatever OUT ends in (default for -: md)");
  add_value(*command, "--title", "TEXT", arguments->title, "The heading");
  return {command, [arguments] { return run_report(*arguments); }};
}

}  // namespace fpmath
