#include "fpmath/utils/subject/path_inputs.h"

#include "fpmath/utils/subject/worker/contained.h"

namespace fpmath::inline subject {

std::vector<std::vector<Stretch>> stretches_of(std::span<const Range> ranges) {
  std::vector<std::vector<Stretch>> all;
  all.reserve(ranges.size());
  for (const Range& range : ranges) all.push_back(range.stretches);
  return all;
}

std::vector<Input> inputs_on_paths(const Subject& subject, const PathRequest& request) {
  std::vector<Input> inputs;
  for (const std::vector<Input>& path : path_learner(subject)(request).paths)
    inputs.insert(inputs.end(), path.begin(), path.end());
  return inputs;
}

}  // namespace fpmath::inline subject
