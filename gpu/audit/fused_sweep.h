// The thread of a kernel that calls a subject and judges its results at once, with nothing in
// memory between the two. NVRTC compiles this text beside the subject's, so it includes nothing
// there. The tests run it on the host.
//
// It keeps only plain results: those in the exact value's binade, where that value is clear of
// every rounding boundary and the error is clear of the limit. MPFR judges the others, which are
// *open*.
//
// The host proves a polynomial for a *slab* of millions of inputs (`LocalPolynomial`). That is too
// costly for each input, so a thread takes a *run* of some hundreds, and evaluates it at the run's
// ends and middle. The parabola through those three values stands in for it on the run.
// `slab_plan.cpp` bounds the error of that.
#pragma once

#ifdef __CUDACC__
#define FPMATH_FUSED __device__ __forceinline__
#else
#include <cmath>
#include <cstring>
#define FPMATH_FUSED inline
#endif

namespace fpmath::fused {

using Word = unsigned long long;

constexpr unsigned threads_in_block = 128;
/// A slab with more open inputs is *flooded*: it is dropped, and the host sweeps it.
constexpr unsigned most_open_in_slab = 4096;
constexpr int most_terms = 13;
/// As in a tally, but no error is infinite.
constexpr int bins = 9;

struct Pair {
  double high;
  double low;
};

/// `Thresholds::Bound`, with `absolute` in the polynomial's units.
struct Bound {
  double ulps;
  double absolute;
  double relative;
  double doubt;
};

struct Slab {
  /// The first argument's encodings, and those of the other arguments.
  Word first;
  Word count;
  Word others[2];
  /// The first argument whose result comes back in any case.
  Word sample;

  /// As in `LocalPolynomial`: the exact value's magnitude, in units of `unit`.
  Pair terms[most_terms];
  int term_count;
  Word centre;
  double spacing;
  double unit;
  /// Their product is 1 / `unit`, which may be past a double's range, with the value's sign.
  double per_unit[2];

  unsigned run_length;
  /// Bounds the distance from a run's parabola to the exact value.
  double margin;
  /// 2^precision.
  double binade_end;
  /// The correct magnitude is the nearest whole number to the exact one plus this: 0 or +-1/2.
  double rounding_bias;
  Bound met;
  Bound broken;
  bool wants_correct;
};

struct Call {
  Word input;
  Word result;
};

struct OpenCall {
  Call call;
  unsigned slab;
};

/// Some calls, and the one with the lowest input.
struct Found {
  Word count = 0;
  Call first{~0ULL, 0};

  FPMATH_FUSED void merge(const Found& other) {
    count += other.count;
    if (other.first.input < first.input) first = other.first;
  }
};

/// The largest error, with the lowest input among equals.
struct Peak {
  double size = -1;
  Call at{~0ULL, 0};

  FPMATH_FUSED void merge(const Peak& other) {
    if (other.size > size || (other.size == size && other.at.input < at.input)) *this = other;
  }
};

/// The fields of a tally that plain results need.
struct Summary {
  unsigned histogram[bins]{};
  Found inaccurate;
  Found breaches;
  Word last_breach = 0;
  unsigned fingerprint[2]{};
  /// In ULPs. The second is of the magnitudes' differences.
  double error_sum = 0;
  double signed_sum = 0;
  /// In ULPs, absolute and relative.
  Peak peaks[3];
  /// The result for `Slab::sample`.
  Word sampled = 0;
  bool is_flooded = false;

  FPMATH_FUSED void merge(const Summary& other) {
    for (int bin = 0; bin < bins; ++bin) histogram[bin] += other.histogram[bin];
    inaccurate.merge(other.inaccurate);
    breaches.merge(other.breaches);
    if (other.last_breach > last_breach) last_breach = other.last_breach;
    for (int k = 0; k < 2; ++k) fingerprint[k] += other.fingerprint[k];
    error_sum += other.error_sum;
    signed_sum += other.signed_sum;
    for (int k = 0; k < 3; ++k) peaks[k].merge(other.peaks[k]);
    is_flooded = is_flooded || other.is_flooded;
  }
};

/// A product that no compiler's flag fuses with a later sum.
FPMATH_FUSED double rounded_product(double a, double b) {
#ifdef __CUDACC__
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

/// A float is the low half of the word.
template <typename T>
FPMATH_FUSED T number_of(Word encoding) {
  T number;
  memcpy(&number, &encoding, sizeof number);
  return number;
}
template <typename T>
FPMATH_FUSED Word encoding_of(T number) {
  Word encoding = 0;
  memcpy(&encoding, &number, sizeof number);
  return encoding;
}

/// `DoublePair::sum`.
FPMATH_FUSED Pair exact_sum(double a, double b) {
  const double high = a + b;
  const double b_part = high - a;
  return {high, (a - (high - b_part)) + (b - b_part)};
}

/// `LocalPolynomial::at`, with every term in pairs, at `steps` encodings from the centre.
FPMATH_FUSED Pair value_at(const Slab& slab, double steps) {
  const double u = steps * slab.spacing;
  Pair value{0, 0};
  for (int k = 0; k < slab.term_count; ++k) {
    const double product = rounded_product(value.high, u);
    const Pair next = exact_sum(product, slab.terms[k].high);
    const double lost = fma(value.high, u, -product);
    value = {next.high, fma(value.low, u, lost) + (next.low + slab.terms[k].low)};
  }
  return exact_sum(value.high, value.low);
}

/// In the ULPs of its binade, the exact magnitude at t inputs from the run's middle is
/// base + offset + slope * t + bend * t^2.
struct Parabola {
  /// A whole number.
  double base;
  double offset;
  double slope;
  double bend;
  /// The ULPs in one of the polynomial's units.
  double scale;
  /// No magnitude of the run is further than this from `base`.
  double spread;
  /// A result with no larger error is in the same binade, and is not a zero.
  double room;

  FPMATH_FUSED static Parabola of(const Slab& slab, Word first, unsigned count) {
    const double half = (count - 1) * 0.5;
    const double steps = static_cast<double>(static_cast<long long>(first - slab.centre)) + half;
    const Pair middle = value_at(slab, steps);
    const Pair left = value_at(slab, steps - half);
    const Pair right = value_at(slab, steps + half);
    double scale = 1;
    while (middle.high * scale >= slab.binade_end) scale /= 2;
    const double to_left = ((left.high - middle.high) + (left.low - middle.low)) * scale;
    const double to_right = ((right.high - middle.high) + (right.low - middle.low)) * scale;
    const double size = middle.high * scale;
    const double base = rint(size);
    // The subnormal numbers count as a binade of their own.
    const double start = size >= slab.binade_end / 2 ? slab.binade_end / 2 : 0;
    const double end = start > 0 ? slab.binade_end : slab.binade_end / 2;
    const double spread = fmax(fabs(to_left), fabs(to_right)) + 4;
    const double per_half = count > 1 ? 1 / half : 0;
    return {base,
            (size - base) + middle.low * scale,
            (to_right - to_left) / 2 * per_half,
            (to_right + to_left) / 2 * per_half * per_half,
            scale,
            spread,
            fmin(base - start, end - base) - spread};
  }
};

/// One thread's work on a slab. `subject(x, y, z)` is the function, of floats or doubles.
/// `leave_open(call)` hands a call to the host, and returns false if the slab is flooded.
template <typename T, typename Subject, typename LeaveOpen>
class Thread {
 public:
  FPMATH_FUSED Thread(const Slab& slab, Subject subject, LeaveOpen leave_open, Summary& summary)
      : slab_(slab),
        subject_(subject),
        leave_open_(leave_open),
        summary_(summary),
        y_(number_of<T>(slab.others[0])),
        z_(number_of<T>(slab.others[1])) {}

  /// The threads of a block take the slab's runs in turn.
  FPMATH_FUSED void run(unsigned thread) {
    if (thread == 0) summary_.sampled = encoding_of(call(slab_.sample));
    const Word length = slab_.run_length;
    for (Word start = thread * length; start < slab_.count; start += threads_in_block * length) {
      const Word end = start + length < slab_.count ? start + length : slab_.count;
      auto count = static_cast<unsigned>(length);
      for (Word at = start; at < end && !summary_.is_flooded;) {
        if (at + count > end) count = static_cast<unsigned>(end - at);
        const Parabola value = Parabola::of(slab_, slab_.first + at, count);
        // Shorter runs leave fewer inputs open where the value passes a power of two. Very short
        // ones pay only where it moves fast. A single input has a spread of 4.
        if (value.room < 16 && (count > 16 || value.spread > 5)) {
          count /= 2;
          continue;
        }
        judge_run(slab_.first + at, count, value);
        at += count;
        if (2 * Word{count} <= length) count *= 2;
      }
    }
  }

 private:
  FPMATH_FUSED T call(Word input) const { return subject_(number_of<T>(input), y_, z_); }

  /// `Thresholds::Bound::at`.
  FPMATH_FUSED static double bound_at(const Bound& bound, double scale, double size) {
    return fmax(bound.ulps, fmax(bound.absolute * scale, bound.relative * size) + bound.doubt);
  }

  FPMATH_FUSED void judge_run(Word first, unsigned count, const Parabola& value) {
    // Adding this to a number below 2^51 in size rounds it to a whole one.
    constexpr double shifter = 0x1.8p52;
    const double per_unit = slab_.per_unit[0];
    const double per_ulp = slab_.per_unit[1] * value.scale;
    const double ulp = slab_.unit / value.scale;
    const double bias = slab_.rounding_bias;
    const double clear = 0.25 - slab_.margin;
    const double least_size = fmax(value.base - value.spread, slab_.binade_end / 2);
    const double most_size = fmax(value.base + value.spread, slab_.binade_end / 2);
    const double met = bound_at(slab_.met, value.scale, least_size);
    const double broken = bound_at(slab_.broken, value.scale, most_size);
    Peak* const peaks = summary_.peaks;
    // A smaller error meets the limit, is in one of the first two bins, and is no peak.
    const auto least_notable = [&] {
      const double of_peaks =
          fmin(peaks[0].size, fmin(peaks[1].size / ulp, peaks[2].size * least_size));
      return fmin(fmin(met, 1.0), of_peaks) * (1 - 0x1p-50);
    };
    double notable = least_notable();
    const bool is_strict = slab_.wants_correct;
    bool has_example = summary_.inaccurate.count > 0;
    unsigned kept = count;
    unsigned past_half = 0;
    unsigned past_one = 0;
    unsigned inaccurate = 0;
    unsigned weights = 0;
    unsigned moments = 0;
    double error_sum = 0;
    double signed_sum = 0;

    double t = (count - 1) * -0.5;
    for (Word input = first; input != first + count; ++input, t += 1) {
      const T result = call(input);
      const double exact = fma(fma(value.bend, t, value.slope), t, value.offset);
      const double correct = ((exact + bias) + shifter) - shifter;
      const double rest = exact - correct;
      const double steps = fma(rounded_product(result, per_unit), per_ulp, -value.base) - correct;
      const double error = fabs(steps - rest);
      // The boundaries are where the rest is 0, 1/2 or 1 in size. A NaN is not plain.
      bool is_plain = fabs(fabs(fabs(rest) - 0.5) - 0.25) < clear && error <= value.room;
      const bool is_wrong = steps != 0;
      if (!is_plain || error >= notable || (is_wrong && (is_strict || !has_example))) {
        const Call one{input, encoding_of(result)};
        const bool breaks = (is_wrong && is_strict) || error > broken;
        is_plain = is_plain && (breaks || error <= met);
        if (!is_plain) {
          --kept;
          if (!leave_open_(one)) summary_.is_flooded = true;
          continue;
        }
        if (breaks) {
          summary_.breaches.merge({1, one});
          summary_.last_breach = input;
        }
        if (is_wrong) summary_.inaccurate.merge({0, one});
        has_example = has_example || is_wrong;
        if (error > 1) {
          int bin = 2;
          // NOLINTNEXTLINE(bugprone-float-loop-counter): doubling is exact.
          for (double edge = 2; bin < bins - 1 && error > edge; edge *= 2) ++bin;
          ++summary_.histogram[bin];
          ++past_one;
        }
        peaks[0].merge({error, one});
        peaks[1].merge({error * ulp, one});
        peaks[2].merge({error / fmax(value.base + exact, slab_.binade_end / 2), one});
        notable = least_notable();
      }
      error_sum += error;
      signed_sum += steps - rest;
      past_half += error > 0.5 ? 1 : 0;
      if (is_wrong) {
        const unsigned weight = 2 * static_cast<unsigned>(static_cast<long long>(steps)) + 1;
        ++inaccurate;
        weights += weight;
        moments += weight * static_cast<unsigned>(input);
      }
    }

    summary_.histogram[0] += kept - past_half;
    summary_.histogram[1] += past_half - past_one;
    summary_.inaccurate.count += inaccurate;
    summary_.fingerprint[0] += weights;
    summary_.fingerprint[1] += moments;
    summary_.error_sum += error_sum;
    summary_.signed_sum += signed_sum;
  }

  const Slab& slab_;
  Subject subject_;
  LeaveOpen leave_open_;
  Summary& summary_;
  T y_;
  T z_;
};

#ifdef __CUDACC_RTC__
/// A block takes a slab. `open_count` goes on counting when `open` is full.
template <typename T, typename Subject>
FPMATH_FUSED void run_block(Subject subject, const Slab* slabs, Summary* summaries, OpenCall* open,
                            unsigned* open_count, unsigned open_room) {
  __shared__ Word room[threads_in_block * sizeof(Summary) / sizeof(Word)];
  __shared__ unsigned open_here;
  auto* const own = reinterpret_cast<Summary*>(room) + threadIdx.x;
  *own = Summary{};
  if (threadIdx.x == 0) open_here = 0;
  __syncthreads();
  const auto leave_open = [&](const Call& call) {
    if (atomicAdd(&open_here, 1U) >= most_open_in_slab) return false;
    const unsigned place = atomicAdd(open_count, 1U);
    if (place < open_room) open[place] = {call, blockIdx.x};
    return place < open_room;
  };
  Thread<T, Subject, decltype(leave_open)>(slabs[blockIdx.x], subject, leave_open, *own)
      .run(threadIdx.x);
  for (unsigned half = threads_in_block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) own->merge(own[half]);
  }
  if (threadIdx.x == 0) summaries[blockIdx.x] = *own;
}
#endif

}  // namespace fpmath::fused
