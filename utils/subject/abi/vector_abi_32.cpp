#include "fpmath/utils/subject/abi/vector_abi_calls.h"

namespace fpmath::inline subject {

template void call_on_vectors<32>(void*, const Batch&, std::size_t);
template void call_with_frame<32>(void*, VectorFrame&, bool);
template void call_with_stack<32>(void*, int, VectorSlot&);

}  // namespace fpmath::inline subject
