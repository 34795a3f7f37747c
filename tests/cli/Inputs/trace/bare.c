// Like a position-independent Go program, it has a loader but no C library. It resets SIGFPE.
static volatile float small = 1e-30F, made;
static volatile long calls[] = {13, 231};

static void call_kernel(long number, long first, const void* second) {
  register long size asm("r10") = 8;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(first), "S"(second), "d"(0), "r"(size)
               : "rcx", "r11", "memory");
}

void _start(void) {
  static const long default_action[4];
  call_kernel(calls[0], 8, default_action);
  made = small * 1e-10F;
  call_kernel(calls[1], 0, 0);
}
