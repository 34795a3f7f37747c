#include "fpmath/utils/subject/native/own_library.h"

#include "fpmath/math/expf.h"
#include "fpmath/utils/subject/abi/calling.h"
#include "fpmath/utils/subject/abi/vector_isa.h"
#include "fpmath/utils/subject/native/cpu_subject.h"
#include "fpmath/utils/subject/native/debug_info.h"
#include "fpmath/utils/subject/native/shared_object.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/machine.h"

namespace fpmath::inline subject {
namespace {

void expf_batch(const Batch& batch) {
  expf({static_cast<const float*>(batch.arguments[0]), batch.count},
       {static_cast<float*>(batch.results[0]), batch.count});
}

class OwnLibrary final : public Library {
 public:
  OwnLibrary(std::string spec, bool simd) : spec_(std::move(spec)), simd_(simd) {}

  [[nodiscard]] bool has(const Operation& operation) const override {
    return operation.name() == "expf";
  }

  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    if (!has(operation)) throw Error("{} has only expf, not {}", spec_, operation.name());
    SubjectInfo info = own_info(spec_);
    info.symbol = "fpmath::expf";
    info.target = simd_ ? simd_target() : scalar_target();
    // The array form runs on vectors of at most 16 lanes.
    if (simd_) return std::make_unique<CpuSubject>(operation, info, expf_batch, 16);
    void* entry = reinterpret_cast<void*>(static_cast<float (*)(float)>(fpmath::expf));
    return std::make_unique<CpuSubject>(operation, info, kernel_for(operation.signature, entry));
  }

 private:
  std::string spec_;
  bool simd_;
};

}  // namespace

SubjectInfo own_info(const std::string& spec) {
  const std::string program = SharedObject("").path();
  return {.library = spec,
          .version = FPMATH_VERSION,
          .file = program,
          .build_id = build_id_of(program)};
}

std::unique_ptr<Library> own_library(const std::string& spec, bool simd) {
  return std::make_unique<OwnLibrary>(spec, simd);
}

}  // namespace fpmath::inline subject
