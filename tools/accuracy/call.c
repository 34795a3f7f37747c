// Makes plain calls of one function, and shares no code with fpmath. As CUDA, it makes them on the
// device.
//
// calls.py defines DECLARATION, and CALL, which takes its arguments from slots and leaves its
// results in others. Each record of standard input is one call, and is written back when done.
#include <errno.h>
#include <fenv.h>
#include <stdio.h>

struct __attribute__((aligned(64))) Record {
  unsigned char slot[5][64];
  int rounding, flags, error_number, lost_flags, lost_errno, changed_rounding;
};

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>

static __global__ void kernel(unsigned char (*slot)[64]) { CALL; }

static bool observe(Record* record) {
  Record* copy = nullptr;
  cudaMalloc(&copy, sizeof *copy);
  cudaMemcpy(copy, record, sizeof *copy, cudaMemcpyHostToDevice);
  kernel<<<1, 1>>>(copy->slot);
  cudaMemcpy(record, copy, sizeof *copy, cudaMemcpyDeviceToHost);
  cudaFree(copy);
  const cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) fputs(cudaGetErrorString(status), stderr);
  return status == cudaSuccess;
}
#else
DECLARATION;

static void call(unsigned char (*slot)[64]) { CALL; }

static int observe(struct Record* record) {
  const int flags[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};
  const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  struct Record again = *record;

  // An earlier call may have changed the modes, or left x87 registers in use.
  fesetenv(FE_DFL_ENV);
  fesetround(modes[record->rounding]);
  feclearexcept(FE_ALL_EXCEPT);
  errno = 0;
  call(record->slot);
  record->error_number = errno;
  for (int i = 0; i < 5; ++i) record->flags |= (fetestexcept(flags[i]) != 0) << i;
  record->changed_rounding = fegetround() != modes[record->rounding];

  feraiseexcept(FE_ALL_EXCEPT);
  errno = EILSEQ;
  call(again.slot);
  record->lost_errno = errno == 0;
  record->lost_flags = fetestexcept(FE_ALL_EXCEPT) != FE_ALL_EXCEPT;
  return 1;
}
#endif

int main(void) {
  struct Record record;
  while (fread(&record, sizeof record, 1, stdin) == 1) {
    if (!observe(&record) || fwrite(&record, sizeof record, 1, stdout) != 1) return 1;
    fflush(stdout);
  }
  return 0;
}
