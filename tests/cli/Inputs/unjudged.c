// A library in which only sqrtf and fdimf are what their names say.
float sqrtf(float x) { return __builtin_sqrtf(x); }
float fdimf(float x, float y) { return x > y ? x - y : 0; }

#ifdef WRONG_TYPE
double cbrtf(double x) { return x; }
#endif

#ifdef WRONG_VALUE
float hypotf(float x, float y) { return x + y; }
#endif
