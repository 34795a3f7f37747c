#include "fpmath/utils/subject/batch.h"

namespace fpmath::inline subject {

Batch part_of(const Signature& signature, Batch batch, std::size_t first, std::size_t count) {
  for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
    batch.arguments[k] =
        static_cast<const char*>(batch.arguments[k]) + first * signature.arguments()[k].bytes();
  }
  for (std::size_t k = 0; k < signature.results().size(); ++k) {
    batch.results[k] =
        static_cast<char*>(batch.results[k]) + first * signature.results()[k].bytes();
  }
  if (SignalColumn& signals = batch.signals; signals.entries != nullptr) {
    const bool whole =
        first % signals.run == 0 && (count % signals.run == 0 || first + count == batch.count);
    signals.entries = whole ? signals.entries + first / signals.run : nullptr;
  }
  batch.count = count;
  return batch;
}

Input input_at(const Signature& signature, const Batch& batch, std::size_t index) {
  Input input{};
  for (std::size_t k = 0; k < signature.arguments().size(); ++k) {
    input[k] = signature.arguments()[k].load(batch.arguments[k], index);
  }
  return input;
}

Output output_at(const Signature& signature, const Batch& batch, std::size_t index) {
  Output output{};
  for (std::size_t k = 0; k < signature.results().size(); ++k) {
    output[k] = signature.results()[k].load(batch.results[k], index);
  }
  return output;
}

void Columns::assign(std::span<const Input> inputs) {
  resize(inputs.size());
  for (std::size_t k = 0; k < signature_->arguments().size(); ++k) {
    const Type type = signature_->arguments()[k];
    void* const column = argument(k);
    for (std::size_t i = 0; i < inputs.size(); ++i) type.store(inputs[i][k], column, i);
  }
}

void Columns::resize(std::size_t count) {
  const auto words = [&](Type type) { return count * type.bytes() / sizeof(UInt128) + 1; };
  std::size_t size = 0;
  for (const Type type : signature_->arguments()) size += words(type);
  for (const Type type : signature_->results()) size += words(type);
  storage_.resize(size);

  batch_.count = count;
  UInt128* next = storage_.data();
  for (std::size_t k = 0; k < signature_->arguments().size(); ++k) {
    batch_.arguments[k] = next;
    next += words(signature_->arguments()[k]);
  }
  for (std::size_t k = 0; k < signature_->results().size(); ++k) {
    batch_.results[k] = next;
    next += words(signature_->results()[k]);
  }
}

}  // namespace fpmath::inline subject
