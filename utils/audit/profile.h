// Limits for many functions, and their known failures, kept as data. docs/check.md describes the
// format.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fpmath/utils/audit/glibc_ulps.h"
#include "fpmath/utils/audit/profile_line.h"
#include "fpmath/utils/inputs/range.h"

namespace fpmath::inline audit {

/// Lines by C name, or by `*` for every other function.
class Profile {
 public:
  /// The newest form that a `version` line may name. The digests of known failures depend on which
  /// inputs `check` tries, so a change of those needs a new one.
  static constexpr int version = 1;

  /// An empty one, for a library of that model.
  explicit Profile(DataModel model = {}) : model_(model) {}
  /// A built-in profile's name, or the path of a file that sets a limit. Throws `Error`, with file
  /// and line.
  explicit Profile(const std::string& name_or_path);
  /// A file, which may be empty.
  [[nodiscard]] static Profile read(const std::string& path, DataModel model = {});

  /// Nothing if the profile has no line for the function in this mode, or none for any input of
  /// `ranges`, which has one for each argument or is empty. The limit is not set if the line says
  /// `none`.
  [[nodiscard]] std::optional<Limit> limit(const Operation& operation,
                                           std::span<const Range> ranges = {},
                                           Mode mode = {}) const;

  /// Whether every input has a line, if only one that says `none`.
  [[nodiscard]] bool covers(const Operation& operation, Mode mode) const;
  /// Whether the lines that people wrote leave inputs for a measured limit.
  [[nodiscard]] bool takes_measured_limit(const Operation& operation, Mode mode) const;
  /// What `limit` would give if this were the measured limit.
  [[nodiscard]] Limit limit_with(const Operation& operation, Mode mode,
                                 const LimitPiece& measured) const;

  /// Null if there is none.
  [[nodiscard]] const ProfileLine* measured_line(const Operation& operation, Mode mode) const;
  [[nodiscard]] std::span<const ProfileLine> lines_of(const std::string& function) const;
  /// Those that have a line, in order, without `*`.
  [[nodiscard]] std::vector<std::string> functions() const;
  [[nodiscard]] bool skips(const std::string& function) const;

  [[nodiscard]] DataModel model() const { return model_; }
  /// Every line as it was read.
  [[nodiscard]] const std::vector<std::string>& text() const { return text_; }
  [[nodiscard]] bool has_measured_line() const;
  [[nodiscard]] bool has_version() const { return has_version_; }
  /// Whether it has the line `errno required`, which only `check` heeds.
  [[nodiscard]] bool requires_errno() const { return requires_errno_; }
  [[nodiscard]] bool is_from_glibc() const { return glibc_.has_value(); }

  [[nodiscard]] static std::vector<std::string> built_in_names();

 private:
  /// These throw `Error`.
  void add_text(std::string_view text);
  void add_line(std::span<const std::string> words);

  /// The limits that people wrote for `function`, in the order in which they apply.
  [[nodiscard]] std::vector<LimitPiece> written(const std::string& function,
                                                const Operation& operation, Mode mode) const;

  DataModel model_;
  Metric metric_ = Metric::exact;
  std::map<std::string, std::vector<ProfileLine>> lines_;
  std::vector<std::string> text_;
  bool has_version_ = false;
  bool requires_errno_ = false;
  std::optional<GlibcUlps> glibc_;
};

[[nodiscard]] std::string_view name(Metric metric);

}  // namespace fpmath::inline audit
