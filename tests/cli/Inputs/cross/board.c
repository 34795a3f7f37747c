// The line to a board, on which bytes go one at a time.
#include <unistd.h>

long fpmath_read(void* bytes, unsigned long size) { return read(0, bytes, size > 0); }
long fpmath_write(const void* bytes, unsigned long size) { return write(1, bytes, size > 0); }
