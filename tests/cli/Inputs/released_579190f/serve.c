// Another machine's libm as a subject, in every rounding mode:
//   clang --target=aarch64-linux-gnu -fuse-ld=lld -static -O2 serve.c -lm -o serve
//   fpmath audit expf --lib 'exec:qemu-aarch64 serve' --rounding all
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SELECT = 1, LACKS = 16 };

static const struct {
  const char* selection;
  float (*function)(float);
} table[] = {{"exp binary32 binary32 ", expf},
             {"log binary32 binary32 ", logf},
             {"sqrt binary32 binary32 ", sqrtf}};

static union {
  char text[1 << 16];
  float x[1 << 17];
} body;

int main(void) {
  const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  float (*f)(float) = NULL;
  struct {
    uint32_t kind, count;
    uint16_t rounding, denormals;
    uint32_t size;
  } head;
  while (fread(&head, sizeof head, 1, stdin) == 1 && fread(&body, head.size, 1, stdin) == 1) {
    if (head.kind == SELECT) {
      f = NULL;
      for (size_t i = 0; i < sizeof table / sizeof *table; ++i) {
        const char* selection = table[i].selection;
        if (strncmp(body.text, selection, strlen(selection)) == 0) f = table[i].function;
      }
      head.kind = f ? SELECT : LACKS;
      head.size = sprintf(body.text, "%s", f ? "offers=up,down,zero" : "");
    } else {
      fesetround(roundings[head.rounding]);
      for (uint32_t i = 0; i < head.count; ++i) body.x[i] = f(body.x[i]);
    }
    fwrite(&head, sizeof head, 1, stdout);
    fwrite(&body, head.size, 1, stdout);
    fflush(stdout);
  }
}
