// The files that a user gives.
#include <algorithm>
#include <array>

#include "fpmath/tests/fuzz/parsers.h"
#include "fpmath/utils/audit/profile.h"
#include "fpmath/utils/hard/findings.h"
#include "fpmath/utils/inputs/case_file.h"
#include "fpmath/utils/inputs/recording.h"
#include "fpmath/utils/jobs/checkpoint.h"
#include "fpmath/utils/report/compare/comparison_report.h"
#include "fpmath/utils/report/overview.h"
#include "fpmath/utils/report/schema/reader.h"
#include "fpmath/utils/subject/cross/target.h"
#include "fpmath/utils/subject/native/toolchain.h"
#include "fpmath/utils/subject/program/program_files.h"
#include "fpmath/utils/sums/number_file.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::fuzz {
namespace {

void cases(const std::string& bytes, const std::string& name) {
  const std::string path = saved(bytes, name);
  constexpr std::array names{"expf", "pow", "exp", "ldexp", "expl", "cexpf"};
  const std::array operations{find_operation(names[bytes.size() % names.size()])};
  const Operation& operation = operations[0];
  const CaseFile file = read_case_file(path, operations);
  std::string lines;
  for (const Input& input : file.inputs[0]) lines += wc_line(operation, input) + '\n';
  const CaseFile reread = read_case_file(saved(lines, "again.wc"), operations);
  std::string again;
  for (const Input& input : reread.inputs[0]) again += wc_line(operation, input) + '\n';
  require(again == lines, "cases that were written read back the same");
}

void profile(const std::string& bytes) {
  const Profile file(saved(bytes, "profile.txt"));
  for (const std::string& function : file.functions()) {
    for (const ProfileLine& line : file.lines_of(function)) {
      if (!line.is_measured()) continue;
      const std::string text = measured_text(line);
      require(measured_text(parse_profile_line(profile_words(text))) == text,
              "a measured line reads back the same");
    }
  }
  const Limit limit = file.limit(find_operation("expf")).value_or(Limit{});
  require(limit.max_ulp >= 0 && (!limit.restricted || limit.pieces[0].is_used()),
          "limits are sound");
}

void checkpoint(const std::string& bytes) {
  const std::string path = saved(bytes, "checkpoint");
  const std::vector<Json> tasks(bytes.find("hard") != std::string::npos ? 1 : 0,
                                Json{{"function", "exp"}, {"command", "hard"}});
  const std::vector<Words> items{{bytes.size(), 1}};
  Checkpoint(path, tasks).record("job", items);
  try {
    require(Checkpoint(path, tasks).find("job") == items, "a recorded job is found");
  } catch (const Error&) {
    require(false, "a checkpoint that was accepted can be opened again");
  }
}

/// The words of one job in a checkpoint of `hard`, which a checksum keeps from the fuzzer there.
void hard_job(const std::string& bytes) {
  Words words(bytes.size() / sizeof(std::uint64_t));
  std::copy_n(bytes.data(), words.size() * sizeof(std::uint64_t),
              reinterpret_cast<char*>(words.data()));
  HardFindings found;
  from_words(words, found);
  HardFindings again;
  from_words(to_words(found), again);
  require(to_words(again) == to_words(found), "a job that was written reads back the same");
  found.tidy();
  require(found.inputs() == again.inputs(), "tidying keeps the count of inputs");
}

/// The first line holds the options: any of the words below, and the columns.
void table(const std::string& bytes) {
  const std::size_t end = std::min(bytes.find('\n'), bytes.size());
  TableOptions options;
  for (const std::string& word : split_words(bytes.substr(0, end))) {
    if (word == "yes" || word == "no") {
      options.header = word == "yes";
    } else if (word == "point" || word == "comma") {
      options.decimal = word == "point" ? DecimalMark::point : DecimalMark::comma;
    } else {
      options.columns.push_back(word);
    }
  }
  TableFile rows(InputFile(saved(bytes.substr(end), "table.csv")), options);
  (void)rows.column_list();
  while (rows.next_row()) {
    require(rows.width() > 0 && rows.cells().size() == rows.width(),
            "every row has the table's width");
    for (const std::size_t column : rows.chosen()) {
      require(column < rows.width(), "a chosen column exists");
      require(!rows.number(column).empty(), "no number is empty");
    }
  }
}

void recording(const std::string& bytes) {
  const std::string path = saved(bytes, "recorded");
  std::optional<Error> refusal;
  for (const auto& [name, notation] : {std::pair{"expf", Notation::numbers},
                                       {"expf16", Notation::encodings},
                                       {"frexp", Notation::numbers}}) {
    try {
      const Recording read = read_recording(path, find_operation(name), notation, {});
      require(!read.inputs.empty(), "a recording holds a call");
      for (const Input& input : read.inputs)
        require(read.results.contains(input), "each recorded input has a result");
    } catch (const Error& error) {
      refusal = error;
    }
  }
  if (refusal) throw Error(*refusal);
}

template <Summable F>
void read_terms(NumberFile& file) {
  std::array<F, 3> terms{};
  while (file.read<F>(terms) == terms.size()) file.skip(1);
}

void terms(const std::string& bytes, const std::string& name) {
  NumberFile file({.path = saved(bytes, name), .format = {}, .type = {}});
  file.type() == FormatId::binary32 ? read_terms<float>(file) : read_terms<double>(file);
}

/// A shared object or an archive of any machine.
void library_file(const std::string& bytes) {
  const std::string path = saved(bytes, "library");
  (void)is_foreign_file(path);
  (void)versioned_functions(path, true);
  for (const std::string& name : defined_functions(path, true))
    require(bytes.find(name) != std::string::npos, "a function's name is in the file");
}

/// The words of a script are searched for the names of its modules.
void script(const std::string& bytes) {
  (void)saved("", "module.script");
  const std::array command{saved(bytes, "main.script")};
  require(files_of_program(command, 0).contains("main.script"), "a script is among its own files");
}

/// What `report` and `compare` do with a file. An empty line parts it from a second one.
void stored_results(const std::string& bytes) {
  const std::size_t gap = bytes.find("\n\n");
  std::vector documents{report::read_document(saved(bytes.substr(0, gap), "old.json"))};
  if (gap != std::string::npos) {
    documents.push_back(report::read_document(saved(bytes.substr(gap), "new.json")));
  }
  const report::Overview overview = report::arrange(documents, "title");
  (void)report::overview_html(overview);
  (void)report::overview_markdown(overview);
  (void)report::overview_csv(overview);
  const report::Comparison comparison = report::compare(documents.front(), documents.back(), {});
  (void)report::comparison_text(comparison, true);
  (void)report::comparison_junit(comparison);
  (void)report::comparison_json(comparison);
}

}  // namespace

Parsers file_parsers() {
  const auto named = [](auto parser, const char* name) {
    return [=](const std::string& bytes) { parser(bytes, name); };
  };
  return {
      {"wc", named(cases, "cases.wc")},
      {"libc-test", named(cases, "cases.h")},
      {"arm", named(cases, "cases.tst")},
      {"glibc", named(cases, "auto-libm-test-in")},
      {"numpy", named(cases, "umath-validation-set-exp.csv")},
      {"profile", profile},
      {"checkpoint", checkpoint},
      {"hard-job", hard_job},
      {"table", table},
      {"recorded-text", recording},
      {"recorded-npy", recording},
      {"results", stored_results},
      {"library", library_file},
      {"script", script},
      {"sum-text", named(terms, "terms.txt")},
      {"sum-binary", named(terms, "terms.f32")},
  };
}

}  // namespace fpmath::fuzz
