// Serves math functions to fpmath, by its batch protocol, on any little-endian processor:
//   cc -O2 -fno-builtin serve.c -lm -o serve
//   fpmath audit expf --lib exec:./serve --rounding all --flags
// `fpmath server` writes this file, with a table of the functions. These macros adapt it:
//   FPMATH_OWN_IO  The bytes go through fpmath_read and fpmath_write, which you define.
//   FPMATH_BYTES   The size of its one buffer; 2048 at least.
//   FPMATH_KEYS    A string of lines for the report, such as "target=my board\nbuild=42\n".
//   FPMATH_DLOPEN  The functions come from the shared library that its first argument names.
#ifdef FPMATH_DLOPEN
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
#endif
#include <errno.h>
#include <float.h>
#include <stdint.h>

#if defined __BYTE_ORDER__ && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the protocol is little-endian"
#endif
#ifndef FPMATH_BYTES
#define FPMATH_BYTES (1 << 18)
#endif
#ifndef FPMATH_KEYS
#define FPMATH_KEYS ""
#endif
#if defined __aarch64__
#define TARGET_KEY "target=an AArch64 processor\n"
#elif defined __arm__
#define TARGET_KEY "target=a 32-bit Arm processor\n"
#elif defined __riscv
#define TARGET_KEY "target=a RISC-V processor\n"
#else
#define TARGET_KEY ""
#endif

// Each moves from 1 to `size` bytes and returns how many, or 0 or less at the end.
#ifdef FPMATH_OWN_IO
long fpmath_read(void* bytes, unsigned long size);
long fpmath_write(const void* bytes, unsigned long size);
// There is one line to a board, so all threads share it.
#define ALONE "alone,"
#else
#define ALONE ""
#include <unistd.h>
#ifdef __linux__
#include <sys/resource.h>
#endif
static int reply_file = 1;
#define fpmath_read(bytes, size) read(0, bytes, size)
#define fpmath_write(bytes, size) write(reply_file, bytes, size)
#endif

// The floating-point environment. A control state holds the modes and the traps. The flags are the
// protocol's: 1 invalid, 2 divbyzero, 4 overflow, 8 underflow, 16 inexact. The registers are used
// where they are known, since a library under test may bring a <fenv.h> with other constants.
#if defined __aarch64__ || (defined __arm__ && defined __ARM_FP)

#ifdef __aarch64__
#define GET_CONTROL "mrs %0, fpcr"
#define SET_CONTROL "msr fpcr, %0"
#define GET_STATUS "mrs %0, fpsr"
#define SET_STATUS "msr fpsr, %0"
#define CONTROL_BITS (~0UL)
#else
#define GET_CONTROL "vmrs %0, fpscr"
#define SET_CONTROL "vmsr fpscr, %0"
#define GET_STATUS GET_CONTROL
#define SET_STATUS SET_CONTROL
// FPSCR without its condition codes and its flags.
#define CONTROL_BITS 0x07ff9f00UL
#endif
#define OFFERS "up,down,zero,ftz-daz,flags,errno"
enum { USUAL_CONTROL = 0 };
static unsigned long get_control(void) {
  unsigned long word;
  __asm__ volatile(GET_CONTROL : "=r"(word) : : "memory");
  return word & CONTROL_BITS;
}
static void set_control(unsigned long state) {
  unsigned long word;
  __asm__ volatile(GET_CONTROL : "=r"(word));
  __asm__ volatile(SET_CONTROL : : "r"((word & ~CONTROL_BITS) | state) : "memory");
}
static void set_modes(unsigned long rounding, unsigned denormals) {
  if (rounding != 0) set_control((get_control() & ~(3UL << 22)) | rounding << 22);
  if (denormals != 0) set_control(get_control() | 1UL << 24);
}
static unsigned get_flags(void) {
  unsigned long word;
  __asm__ volatile(GET_STATUS : "=r"(word) : : "memory");
  return word & 31;
}
static void set_flags(unsigned flags) {
  unsigned long word;
  __asm__ volatile(GET_STATUS : "=r"(word));
  if ((word & 31) != flags) __asm__ volatile(SET_STATUS : : "r"((word & ~31UL) | flags) : "memory");
}

#elif defined __riscv_flen

#define OFFERS "up,down,zero,flags,errno"
enum { USUAL_CONTROL = 0 };
static unsigned long get_control(void) {
  unsigned long word;
  __asm__ volatile("frrm %0" : "=r"(word) : : "memory");
  return word;
}
static void set_control(unsigned long state) {
  __asm__ volatile("fsrm %0" : : "r"(state) : "memory");
}
static void set_modes(unsigned long rounding, unsigned denormals) {
  (void)denormals;
  if (rounding != 0) set_control(4 - rounding);
}
// RISC-V has the flags in the opposite order.
static unsigned long mirrored(unsigned long x) {
  return (x & 1) << 4 | (x & 2) << 2 | (x & 4) | (x & 8) >> 2 | (x & 16) >> 4;
}
static unsigned get_flags(void) {
  unsigned long word;
  __asm__ volatile("frflags %0" : "=r"(word) : : "memory");
  return mirrored(word);
}
static void set_flags(unsigned flags) {
  __asm__ volatile("fsflags %0" : : "r"(mirrored(flags)) : "memory");
}

#elif defined __arm__ || defined __riscv || defined _SOFT_FLOAT || defined __mips_soft_float

// Arithmetic in software rounds to nearest, and raises no flag.
#define OFFERS "errno"
enum { USUAL_CONTROL = 0 };
static unsigned long get_control(void) { return USUAL_CONTROL; }
static void set_control(unsigned long state) { (void)state; }
static void set_modes(unsigned long rounding, unsigned denormals) {
  (void)rounding, (void)denormals;
}
static unsigned get_flags(void) { return 0; }
static void set_flags(unsigned flags) { (void)flags; }

#else

#include <fenv.h>
#define OFFERS "up,down,zero,flags,errno"
enum { USUAL_CONTROL = FE_TONEAREST };
static const int c_flags[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};
static unsigned long get_control(void) { return fegetround(); }
static void set_control(unsigned long state) { fesetround(state); }
static void set_modes(unsigned long rounding, unsigned denormals) {
  static const int c_roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  (void)denormals;
  if (rounding != 0) fesetround(c_roundings[rounding]);
}
static unsigned get_flags(void) {
  const int raised = fetestexcept(FE_ALL_EXCEPT);
  unsigned flags = 0;
  for (int k = 0; k < 5; ++k) flags |= (raised & c_flags[k] ? 1U : 0U) << k;
  return flags;
}
static void set_flags(unsigned flags) {
  if (get_flags() == flags) return;
  int wanted = 0;
  for (int k = 0; k < 5; ++k) wanted |= flags >> k & 1 ? c_flags[k] : 0;
  // Raising overflow or underflow may raise inexact too.
  feraiseexcept(wanted);
  feclearexcept(FE_ALL_EXCEPT & ~wanted);
}

#endif

typedef void (*Function)(void);
// Makes the calls from `i` up to `end`. There is a column for each argument, then for each result.
typedef void (*Loop)(Function function, void* const* columns, uint32_t i, uint32_t end);

struct Entry {
  const char* name;
  // As a select has them.
  const char* types;
  int arguments;
  // The bytes of a number in each column, and then 0.
  unsigned char sizes[7];
  Loop loop;
  Function function;
};

// The same as `unwritten_byte` in signature.h, which says what it is for.
#define UNWRITTEN '\xdb'

static inline void* unwritten(void* bytes, unsigned size) {
  while (size-- > 0) ((char*)bytes)[size] = UNWRITTEN;
  return bytes;
}

// A result's pointer points into one of these, so that a write beside the number shows.
typedef struct {
  _Alignas(16) char before[16], number[16], after[16];
} Guarded;
static int wrote_beside;

static inline void* guarded_number(Guarded* place) {
  unwritten(place, sizeof *place);
  return place->number;
}

static inline void check_guards(Guarded* place, unsigned number_size) {
  unwritten(place->number, number_size);
  for (unsigned k = 0; k < sizeof *place; ++k) wrote_beside |= ((char*)place)[k] != UNWRITTEN;
}

// TABLE

enum { SELECT = 1, CALL = 2, WATCHED_CALL = 7, LACKS = 16, FAILED = 17, UNAVAILABLE = 19 };
// In a call's flags, and in the `rounding` of a reply.
enum { CHANGED_CONTROL = 128 };

struct Head {
  uint32_t kind, count;
  uint16_t rounding, denormals;
  uint32_t size;
};

static _Alignas(16) char buffer[FPMATH_BYTES];
// What loading the library has left, which is where a program's calls would start.
static unsigned long first_control;

// The selected function. The column after the last result's holds flags and errno.
static struct Entry selected;
static void* columns[7];
static uint32_t most_calls;

static int receive(void* bytes, unsigned long size) {
  for (long moved; size > 0; size -= moved, bytes = (char*)bytes + moved) {
    if ((moved = fpmath_read(bytes, size)) <= 0) return 0;
  }
  return 1;
}

static void transmit(const void* bytes, unsigned long size) {
  for (long moved; size > 0; size -= moved, bytes = (const char*)bytes + moved) {
    if ((moved = fpmath_write(bytes, size)) <= 0) return;
  }
}

// `parts` end with a null one.
static void reply(uint32_t kind, const char* const* parts) {
  struct Head head = {kind, 0, 0, 0, 0};
  for (; *parts; ++parts) {
    for (const char* c = *parts; *c && head.size < 2048; ++c) buffer[head.size++] = *c;
  }
  transmit(&head, sizeof head);
  transmit(buffer, head.size);
}
#define REPLY(kind, ...) reply(kind, (const char*[]){__VA_ARGS__, 0})

static const char* next_word(const char* text) {
  while (*text && *text++ != ' ') continue;
  return text;
}

static int starts_with_words(const char* text, const char* words) {
  while (*words && *text == *words) ++text, ++words;
  return !*words && (!*text || *text == ' ');
}

#ifdef FPMATH_DLOPEN
static void* library;
static const char* load_error;

// What the library only takes from another does not count.
static Function function_of(const struct Entry* entry) {
  void* const address = dlsym(library, entry->name);
  Dl_info owner;
  if (!address || !dladdr(address, &owner)) return 0;
  return dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD) == library ? (Function)address : 0;
}
static const char* glibc_version(void) {
  const char* (*const version)(void) = dlsym(RTLD_DEFAULT, "gnu_get_libc_version");
  return version ? version() : "";
}
#else
static const char* const load_error;
static Function function_of(const struct Entry* entry) { return entry->function; }
static const char* glibc_version(void) { return ""; }
#endif

static void lay_out_columns(void) {
  unsigned long row = 2;
  for (int k = 0; selected.sizes[k]; ++k) row += selected.sizes[k];
  // A power of two from 16 on keeps each column aligned.
  for (most_calls = 16; 2 * most_calls * row <= sizeof buffer;) most_calls *= 2;
  columns[0] = buffer;
  for (int k = 0; selected.sizes[k]; ++k)
    columns[k + 1] = (char*)columns[k] + most_calls * selected.sizes[k];
}

static void serve_select(void) {
  const char* const types = next_word(buffer);
  const char* const name = next_word(next_word(types));
  const struct Entry* found = 0;
  selected.function = 0;
  for (unsigned i = 0; i < sizeof table / sizeof *table; ++i) {
    if (starts_with_words(name, table[i].name) &&
        !(found && starts_with_words(types, found->types)))
      found = &table[i];
  }
  if (load_error) {
    REPLY(FAILED, load_error);
  } else if (!found || !function_of(found)) {
    REPLY(LACKS, "");
  } else if (!starts_with_words(types, found->types)) {
    REPLY(UNAVAILABLE, "the program's ", found->name, " has the types '", found->types,
          "'; give the --target that it was written for");
  } else {
    selected = *found;
    selected.function = function_of(found);
    lay_out_columns();
    char digits[11] = "", *first = digits + 10;
    for (uint32_t n = most_calls; n > 0; n /= 10) *--first = '0' + n % 10;
    REPLY(SELECT, TARGET_KEY FPMATH_KEYS "\noffers=" ALONE OFFERS "\nsymbol=", found->name,
          "\nbatch=", first, "\nglibc=", glibc_version(),
          first_control == USUAL_CONTROL ? "" : "\nload_effect=changes the floating-point modes");
  }
}

// The protocol has Linux's numbers for EDOM and ERANGE, and 255 for what has no byte of its own.
static unsigned char errno_byte(int number) {
  if (number == EDOM) return 33;
  if (number == ERANGE) return 34;
  return number < 0 || number > 255 || number == 33 || number == 34 ? 255 : number;
}

// Each call starts with the flags and errno of `start`, and in the same modes.
static void watch_calls(uint32_t count, const unsigned char start[2], unsigned char* signals) {
  const unsigned long control = get_control();
  int* const error = &errno;
  const int stale_errno = start[1] == 33 ? EDOM : start[1] == 34 ? ERANGE : start[1];
  for (uint32_t i = 0; i < count; ++i) {
    set_flags(start[0]);
    *error = stale_errno;
    selected.loop(selected.function, columns, i, i + 1);
    signals[2 * i] = get_flags();
    signals[2 * i + 1] = errno_byte(*error);
    if (get_control() == control) continue;
    signals[2 * i] |= CHANGED_CONTROL;
    set_control(control);
  }
}

static int serve_call(struct Head head) {
  const int is_watched = head.kind == WATCHED_CALL;
  unsigned char start[2];
  if (is_watched && !receive(start, sizeof start)) return 0;
  int k = 0;
  for (; k < selected.arguments; ++k) {
    if (!receive(columns[k], head.count * selected.sizes[k])) return 0;
  }
  const uint32_t signal_bytes = is_watched ? 2 * head.count : 0;
  for (head.size = signal_bytes; selected.sizes[k]; ++k)
    head.size += head.count * selected.sizes[k];

  set_modes(head.rounding & 3, head.denormals);
  const unsigned long control = get_control();
  if (is_watched) {
    watch_calls(head.count, start, columns[k]);
  } else {
    selected.loop(selected.function, columns, 0, head.count);
  }
  head.rounding = get_control() != control ? CHANGED_CONTROL : 0;
  set_control(first_control);
  if (wrote_beside) {
    wrote_beside = 0;
    REPLY(FAILED, "wrote beside the number that its pointer points to");
    return 1;
  }

  transmit(&head, sizeof head);
  for (k = selected.arguments; selected.sizes[k]; ++k)
    transmit(columns[k], head.count * selected.sizes[k]);
  transmit(columns[k], signal_bytes);
  return 1;
}

// Returns 0 at the end of the requests.
static int serve_request(void) {
  struct Head head;
  if (!receive(&head, sizeof head)) return 0;
  const int is_call = head.kind == CALL || head.kind == WATCHED_CALL;
  if (is_call && selected.function && head.count <= most_calls) return serve_call(head);
  if (head.kind == SELECT && head.size < sizeof buffer) {
    if (!receive(buffer, head.size)) return 0;
    buffer[head.size] = '\0';
    serve_select();
  } else {
    REPLY(FAILED, "got a request that is too large, or of an unknown kind");
    return 0;
  }
  return 1;
}

int main(int argc, char** argv) {
  (void)argc, (void)argv;
#if defined __linux__ && !defined FPMATH_OWN_IO
  // What a function prints must not pass for a reply.
  reply_file = dup(1);
  dup2(2, 1);
  // A crash is repeated to find its input.
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#endif
#ifdef FPMATH_DLOPEN
  // The library's own functions call each other, not their namesakes in this program.
  library = dlopen(argv[1], RTLD_NOW | RTLD_DEEPBIND);
  // One that was linked without -lm leaves that to its program.
  if (!library) {
    dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL);
    library = dlopen(argv[1], RTLD_NOW | RTLD_DEEPBIND);
  }
  if (!library) load_error = strdup(dlerror());
#endif
  first_control = get_control();
  while (serve_request()) continue;
  return 0;
}
