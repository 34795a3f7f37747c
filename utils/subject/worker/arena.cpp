// System V memory is no file: a subject cannot truncate it, and no limit on files applies.
#include "fpmath/utils/subject/worker/arena.h"

#include <sys/mman.h>
#include <sys/shm.h>

#include <cerrno>
#include <cstring>

#include "fpmath/utils/support/error.h"

namespace fpmath::inline subject {

Arena::Arena() : Arena(shmget(IPC_PRIVATE, size, SHM_NORESERVE | 0600)) {}

Arena::Arena(int id) : id_(id) {
  void* const start = id_ < 0 ? MAP_FAILED : shmat(id_, nullptr, 0);
  const int cause = errno;
  // Linux lets others attach to a segment that is marked for removal.
  shmctl(id_, IPC_RMID, nullptr);
  if (start == MAP_FAILED)
    throw Error("cannot share memory with a worker: {}", std::strerror(cause));
  madvise(start, size, MADV_DONTFORK);
  start_ = static_cast<std::byte*>(start);
}

Arena::~Arena() { shmdt(start_); }

}  // namespace fpmath::inline subject
