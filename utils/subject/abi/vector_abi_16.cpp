#include "fpmath/utils/subject/abi/vector_abi_calls.h"

namespace fpmath::inline subject {

template void call_on_vectors<16>(void*, const Batch&, std::size_t);
template void call_with_frame<16>(void*, VectorFrame&, bool);

}  // namespace fpmath::inline subject
