#include "fpmath/utils/subject/abi/vector_abi_calls.h"

namespace fpmath::inline subject {

const VectorCalls vector_calls_64 = calls_of_width<64>;

}  // namespace fpmath::inline subject
