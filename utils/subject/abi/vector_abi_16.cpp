#include "fpmath/utils/subject/abi/vector_abi_calls.h"

namespace fpmath::inline subject {

const VectorCalls vector_calls_16 = calls_of_width<16>;

}  // namespace fpmath::inline subject
