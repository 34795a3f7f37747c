// Turns on FTZ and DAZ as it loads, like a library that GCC 12 links with -ffast-math.
void flush(void) { __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040); }

__attribute__((constructor)) static void start(void) { flush(); }
