#include "fpmath/utils/check/update.h"

#include <fmt/format.h>

#include <algorithm>

#include "fpmath/utils/support/input_file.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::check {
namespace {

bool is_comment(std::string_view line) { return trimmed(line).starts_with('#'); }

/// With the blanks before it; empty if there is none.
std::string comment_of(std::string_view line) {
  const std::size_t start = std::min(line.find_first_not_of(" \t"), line.size());
  const std::string_view rest = line.substr(start + without_comment(line).size());
  return std::string(trimmed(rest).empty() ? "" : rest);
}

/// Whether the old line says all that was measured. It may have more evidence, and another input
/// whose error is as large.
bool still_holds(ProfileLine old, const ProfileLine& now) {
  std::erase_if(old.known, [&](const KnownFailure& one) { return !was_judged(one, now.evidence); });
  if (now.evidence == Evidence::quick) old.evidence = now.evidence;
  old.inputs = now.inputs;
  return measured_text(old) == measured_text(now);
}

class Editor {
 public:
  explicit Editor(const Profile& file) : file_(file), inserted_(file.text().size() + 1) {}

  /// Only the comments at the very top stay above it.
  void add_heading(const std::string& line) {
    insert(std::ranges::find_if_not(file_.text(), is_comment) - file_.text().begin(), line);
  }

  void renew(const Measurement& found) {
    ProfileLine now = found.line;
    now.known = found.ids();
    const auto lines = file_.lines_of(now.function);
    // Some line has to name the function and the mode, or a later run would not miss them.
    const bool is_empty = !now.limit && now.inputs.empty() && now.known.empty() &&
                          std::ranges::any_of(lines, [&](const ProfileLine& line) {
                            return !line.is_measured() && line.mode() == now.mode();
                          });
    const auto old = std::ranges::find_if(lines, [&](const ProfileLine& line) {
      return line.is_measured() && line.output == now.output && line.mode() == now.mode();
    });
    if (old == lines.end()) {
      if (!is_empty) insert(place_for(now), measured_text(now));
    } else if (!still_holds(*old, now)) {
      replace(old->place, is_empty ? "" : measured_text(now));
    }
  }

  void remove(const std::string& function) {
    for (const ProfileLine& line : file_.lines_of(function)) replace(line.place, "");
  }

  Update finish(std::string_view bytes) && {
    const std::string_view end = bytes.find("\r\n") != std::string_view::npos ? "\r\n" : "\n";
    std::string text(bytes.starts_with(InputFile::byte_order_mark) ? InputFile::byte_order_mark
                                                                   : "");
    for (std::size_t place = 0; place < inserted_.size(); ++place) {
      for (const std::string& line : inserted_[place]) text.append(line).append(end);
      if (const auto other = replaced_.find(place); other != replaced_.end()) {
        if (!other->second.empty()) text.append(other->second).append(end);
      } else if (place < file_.text().size()) {
        text.append(file_.text()[place]).append(end);
      }
    }
    return {std::move(text), std::move(changes_)};
  }

 private:
  void insert(std::size_t place, const std::string& line) {
    inserted_[place].push_back(line);
    changes_.push_back("+ " + line);
  }

  /// The comment stays, even if `words` is empty.
  void replace(std::size_t place, const std::string& words) {
    const std::string& old = file_.text()[place];
    const std::string& line = replaced_[place] = trimmed(words + comment_of(old));
    changes_.push_back("- " + old);
    if (!line.empty()) changes_.push_back("+ " + line);
  }

  /// After the function's lines, or at least those of this result. A new function goes before the
  /// next in the alphabet, and before the comments right above that.
  [[nodiscard]] std::size_t place_for(const ProfileLine& line) const {
    std::optional<std::size_t> last;
    for (const ProfileLine& other : file_.lines_of(line.function)) {
      if (!last || !other.is_measured() || other.output == line.output) last = other.place;
    }
    if (last) return *last + 1;
    const std::vector<std::string> functions = file_.functions();
    const auto next = std::ranges::upper_bound(functions, line.function);
    if (next == functions.end()) return file_.text().size();
    const std::size_t first = file_.lines_of(*next).front().place;
    std::size_t place = first;
    while (place > 0 && is_comment(file_.text()[place - 1])) --place;
    // Comments at the very top are about the whole file.
    return place > 0 ? place : first;
  }

  const Profile& file_;
  /// The new lines before each old one, and at the end.
  std::vector<std::vector<std::string>> inserted_;
  std::map<std::size_t, std::string> replaced_;
  std::vector<std::string> changes_;
};

}  // namespace

Update updated(const Profile& file, std::string_view bytes, const Measurements& measured,
               const Absent& absent, bool requires_errno) {
  Editor editor(file);
  if (!file.has_version())
    editor.add_heading(
        fmt::format("version {}  # of this form, for `fpmath check`", Profile::version));
  if (requires_errno && !file.requires_errno()) editor.add_heading("errno required");
  for (const auto& [function, measurements] : measured.functions) {
    for (const Measurement& found : measurements) editor.renew(found);
  }
  for (const std::string& function : absent.vanished) editor.remove(function);
  return std::move(editor).finish(bytes);
}

}  // namespace fpmath::check
