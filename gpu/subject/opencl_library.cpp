#include "fpmath/gpu/subject/opencl_library.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <mutex>

#include "fpmath/gpu/opencl.h"
#include "fpmath/gpu/subject/builtins.h"
#include "fpmath/gpu/subject/gpu_subject.h"
#include "fpmath/gpu/subject/kernel_call.h"
#include "fpmath/math/fp/environment.h"
#include "fpmath/utils/oracle/functions/function.h"
#include "fpmath/utils/subject/native/reproducer.h"
#include "fpmath/utils/subject/worker/heartbeat.h"
#include "fpmath/utils/subject/worker/worker.h"
#include "fpmath/utils/support/error.h"
#include "fpmath/utils/support/hash.h"
#include "fpmath/utils/support/text.h"

namespace fpmath {
namespace {

/// CL_DEVICE_HALF_FP_CONFIG, which belongs to an extension.
constexpr cl_device_info half_fp_config = 0x1033;

/// The device's abilities in a format: none if it lacks the format.
cl_device_fp_config arithmetic_of(const OpenClDevice& device, FormatId format) {
  if (format == FormatId::binary32)
    return device.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  if (opencl_type(format).empty()) return 0;
  const bool half = format == FormatId::binary16;
  if (!device.has_extension(half ? "cl_khr_fp16" : "cl_khr_fp64")) return 0;
  return device.info<cl_device_fp_config>(half ? half_fp_config : CL_DEVICE_DOUBLE_FP_CONFIG);
}

/// OpenCL's `sincos` returns the sine.
Signature opencl_signature(const Operation& operation) {
  if (operation.signature.returned()) return operation.signature;
  return {"T(T, T*)", operation.format, operation.format};
}

/// The kernel `subject`, of three columns of arguments, two of results, and their length.
std::string opencl_source(const Operation& operation, const std::string& symbol) {
  std::string text;
  for (const Type type : {Type(operation.format), operation.result_type()}) {
    if (!type.is_integer() && type.width() != 32)
      text += fmt::format("#pragma OPENCL EXTENSION cl_khr_fp{} : enable\n", type.width());
  }
  const auto column = [](const std::vector<Type>& types, std::size_t k) {
    return k < types.size() ? opencl_type(types[k]) : "char";
  };
  const Signature signature = opencl_signature(operation);
  const std::vector<Type>& arguments = signature.arguments();
  const std::vector<Type>& results = signature.results();
  return text +
         fmt::format(
             "kernel void subject(global const {}* x, global const {}* y, global const {}* z, "
             "global {}* first, global {}* second, uint count) {{\n"
             "  const size_t i = get_global_id(0);\n  if (i >= count) return;\n"
             "{}  first[i] = result0;\n{}}}\n",
             column(arguments, 0), column(arguments, 1), column(arguments, 2), column(results, 0),
             column(results, 1),
             call_statements(signature, symbol, opencl_type,
                             std::array<std::string, 3>{"x[i]", "y[i]", "z[i]"}),
             results.size() > 1 ? "  second[i] = result1;\n" : "");
}

class OpenClSubject final : public Subject {
 public:
  OpenClSubject(const Operation& operation, SubjectInfo info,
                std::shared_ptr<const OpenClQueue> queue, std::string flags)
      : Subject(operation, std::move(info),
                device_abilities(
                    1 << 20, (arithmetic_of(queue->device(), operation.format) & CL_FP_DENORM) != 0,
                    true)),
        queue_(std::move(queue)),
        flags_(std::move(flags)) {}

  void call(const Batch& batch, Mode mode) const override {
    const std::vector<Type>& arguments = operation().signature.arguments();
    const std::vector<Type>& results = operation().signature.results();
    const std::scoped_lock lock(mutex_);
    // A platform on the CPU may run kernels, and change the mode, on this thread.
    const ScopedMode restore(Mode{});
    if (batch.count > capacity_) {
      for (std::size_t k = 0; k < inputs_.size(); ++k)
        inputs_[k] = queue_->buffer(k < arguments.size() ? batch.count * arguments[k].bytes() : 1);
      for (std::size_t k = 0; k < outputs_.size(); ++k)
        outputs_[k] = queue_->buffer(k < results.size() ? batch.count * results[k].bytes() : 1);
      capacity_ = batch.count;
    }
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      queue_->write(inputs_.at(k), {static_cast<const std::byte*>(batch.arguments[k]),
                                    batch.count * arguments[k].bytes()});
    }
    const OpenClKernel& code = built(mode.denormals != Denormals::ieee);
    fpmath::set_arguments(code, inputs_[0], inputs_[1], inputs_[2], outputs_[0], outputs_[1],
                          static_cast<cl_uint>(batch.count));
    // One size of group for all batches: some platforms compile anew for each size.
    try {
      queue_->run(code, (batch.count + group_size - 1) / group_size * group_size, group_size);
      for (std::size_t k = 0; k < results.size(); ++k) {
        queue_->read(outputs_.at(k),
                     {static_cast<std::byte*>(batch.results[k]), batch.count * results[k].bytes()});
      }
    } catch (const Error& fault) {
      throw WorkerFailure(fmt::format("faulted on the device ({})", fault.what()));
    }
  }

  [[nodiscard]] std::string reproducer(const Repeat& repeat) const override {
    const std::string flags(trimmed(build_flags(repeat.mode.denormals != Denormals::ieee)));
    return comment_line("An OpenCL kernel" + (flags.empty() ? "" : "; build it with " + flags)) +
           fmt::format(
               "kernel void repeat(global {}* result) {{\n{}  *result = result{};  // correct is "
               "{}\n}}\n",
               opencl_type(operation().result_type()),
               lone_call_statements(opencl_signature(operation()), info().symbol, opencl_type,
                                    repeat.input),
               operation().result_index(), operation().result_text(repeat.correct));
  }

  /// Built on first use.
  const OpenClKernel& built(bool flush) const {
    OpenClKernel& code = kernels_[flush ? 1 : 0];
    if (code) return code;
    const Preparing compiling;
    const std::string source = opencl_source(operation(), info().symbol);
    code = opencl_kernel(queue_->build(source, build_flags(flush)), "subject");
    // PoCL compiles again at the first launch. This one makes no call.
    const OpenClBuffer unused = queue_->buffer(1);
    fpmath::set_arguments(code, unused, unused, unused, unused, unused, cl_uint{0});
    queue_->run(code, group_size, group_size);
    std::byte done{};
    queue_->read(unused, {&done, 1});
    return code;
  }

 private:
  static constexpr std::size_t group_size = 64;

  [[nodiscard]] std::string build_flags(bool flush) const {
    return flags_ + (flush ? " -cl-denorms-are-zero" : "");
  }

  std::shared_ptr<const OpenClQueue> queue_;
  std::string flags_;
  mutable std::mutex mutex_;
  mutable std::array<OpenClKernel, 2> kernels_;
  mutable std::array<OpenClBuffer, 3> inputs_;
  mutable std::array<OpenClBuffer, max_results> outputs_;
  mutable std::size_t capacity_ = 0;
};

class OpenClLibrary final : public Library {
 public:
  OpenClLibrary(std::string spec, bool native, LibraryOptions options)
      : spec_(std::move(spec)),
        native_(native),
        options_(std::move(options)),
        queue_(std::make_shared<OpenClQueue>(opencl_device(options_.platform, options_.device))) {}

  [[nodiscard]] bool is_compiled() const override { return true; }

  [[nodiscard]] bool has(const Operation& operation) const override {
    return arithmetic_of(queue_->device(), operation.format) != 0 &&
           has_device_signature(operation) && !opencl_type(operation.result_type()).empty() &&
           !symbol_for(operation).empty();
  }

  [[nodiscard]] std::unique_ptr<Subject> subject(const Operation& operation) const override {
    const OpenClDevice& device = queue_->device();
    if (!operation.type.is_integer() && arithmetic_of(device, operation.format) == 0)
      throw Error("{} lacks the {} format of {}", device.name, name(operation.format),
                  operation.name());
    if (!has(operation)) throw Error("{} on {} has no {}", spec_, device.name, operation.name());
    const std::string flags = fmt::format("{}", fmt::join(options_.flags, " "));
    const SubjectInfo info{
        .library = spec_,
        .version = device.text(CL_DRIVER_VERSION),
        .build_id = flags.empty()
                        ? ""
                        : fmt::format("flags-{:016x}", hash_of(std::as_bytes(std::span(flags)))),
        .symbol = symbol_for(operation),
        .target = fmt::format("{} ({})", device.name, device.platform_name)};
    // Its pown and rootn take an int.
    auto subject = std::make_unique<OpenClSubject>(operation.older_form(), info, queue_, flags);
    // What the user wrote may not compile, and that should show at once.
    if (!options_.symbol.empty() || !options_.flags.empty()) subject->built(false);
    return subject;
  }

 private:
  [[nodiscard]] std::string symbol_for(const Operation& operation) const {
    return builtin_symbol(options_.symbol, opencl_builtin(operation, native_));
  }

  std::string spec_;
  bool native_;
  LibraryOptions options_;
  std::shared_ptr<const OpenClQueue> queue_;
};

}  // namespace

std::unique_ptr<Library> open_opencl_library(const std::string& spec,
                                             const LibraryOptions& options) {
  LibraryName name(spec);
  const bool native = name.take("native");
  name.refuse_others({"native"});
  require_identifier(options.symbol);
  return std::make_unique<OpenClLibrary>(spec, native, options);
}

}  // namespace fpmath
