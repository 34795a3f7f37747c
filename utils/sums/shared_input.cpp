#include "fpmath/utils/sums/shared_input.h"

#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

namespace fpmath::inline sums {
namespace {

void check_copy(bool succeeded) {
  if (succeeded) return;
  throw Error("cannot keep a temporary copy of the input for the second pass: {}",
              std::strerror(errno));
}

}  // namespace

SharedInput::SharedInput(NumberFileOptions options, Ranks& ranks, bool several_passes)
    : options_(std::move(options)), rank_(ranks.rank()) {
  // Only rank 0 may touch a pipe, so it tells the others what it found.
  std::string found;
  on_every_rank(ranks, [&] {
    if (rank_ != 0) return;
    const NumberFile& file = file_.emplace(options_);
    note_ = file.note();
    found = {static_cast<char>(file.type()), static_cast<char>(file.is_regular())};
    if (several_passes && !file.is_regular()) {
      copy_.reset(std::tmpfile());
      check_copy(copy_ != nullptr);
    }
  });
  found = ranks.all_gather(found).front();
  type_ = static_cast<FormatId>(found[0]);
  options_.type = type_;
  if (found[1] != 0) readers_ = ranks.size();
}

template <Summable F>
void SharedInput::pass(const BatchVisitor<F>& visit) {
  if (rank_ >= readers_) return;
  std::vector<F> buffer(sum_batch_size);
  const std::span<F> batch(buffer);
  if (copy_ && !file_) {
    check_copy(std::fseek(copy_.get(), 0, SEEK_SET) == 0);
    while (const std::size_t count =
               std::fread(batch.data(), sizeof(F), batch.size(), copy_.get())) {
      visit(batch.first(count));
    }
    check_copy(std::ferror(copy_.get()) == 0);
    return;
  }

  NumberFile file = file_ ? std::move(*file_) : NumberFile(options_);
  file_.reset();
  if (rank_ > 0) file.skip(rank_ * sum_batch_size);
  while (const std::size_t count = file.read(batch)) {
    visit(batch.first(count));
    if (copy_) check_copy(std::fwrite(batch.data(), sizeof(F), count, copy_.get()) == count);
    if (readers_ > 1) file.skip((readers_ - 1) * sum_batch_size);
  }
}
template void SharedInput::pass(const BatchVisitor<float>&);
template void SharedInput::pass(const BatchVisitor<double>&);

}  // namespace fpmath::inline sums
