// The evaluation of an `Oscillator`, for a number type V with + - * / and these functions: splat,
// multiply_add, magnitude, sign_of, zero_unless_at_least, flip_sign_if_odd and split_exponent.
// It is a fragment because SIMD code must be compiled anew inside each target's namespace.
// FPMATH_OSCILLATOR_INLINE gives the functions' attributes.

/// sin(πr) for |r| <= 0.51, by Taylor's series to r^19. The last five terms form a chain of their
/// own, which the processor works on beside the first.
FPMATH_OSCILLATOR_INLINE V sine_of_half_turns(V r) {
  constexpr auto terms = [] {
    constexpr double pi = 0x1.921fb54442d18p+1;
    std::array<double, 10> c{pi};
    for (int k = 1; k < 10; ++k) c[k] = -c[k - 1] * (pi * pi) / (2 * k * (2 * k + 1));
    return c;
  }();
  const V square = r * r;
  V tail = splat(terms[9]);
  for (int k = 8; k >= 5; --k) tail = multiply_add(tail, square, splat(terms[k]));
  V head = splat(terms[4]);
  for (int k = 3; k >= 0; --k) head = multiply_add(head, square, splat(terms[k]));
  const V fourth = square * square;
  return multiply_add(tail, fourth * fourth * square, head) * r;
}

/// tan(πr) for |r| <= 0.51, where `to_pole` is 1/2 - |r|. It is 2r/π times the sum of
/// 1 / ((k + 1/2)^2 - r^2) over k >= 0. With a = 1/4 - r^2, the first two are 1/a and 1/(a + 2).
FPMATH_OSCILLATOR_INLINE V tangent_of_half_turns(V r, V to_pole) {
  constexpr auto terms = far_poles;
  const V square = r * r;
  V far = splat(terms.back());
  for (int k = static_cast<int>(terms.size()) - 2; k >= 0; --k)
    far = multiply_add(far, square, splat(terms[k]));
  const V a = to_pole * (splat(1) - to_pole);
  const V four_over_pi = splat(0x1.45f306dc9c883p+0);
  return r * (multiply_add(a, four_over_pi, four_over_pi) / (a * (a + splat(2))) + far);
}

/// log |x| = e log 2 + 2 atanh((m - 1) / (m + 1)), with m in [1, 2).
FPMATH_OSCILLATOR_INLINE V log_of_magnitude(V x) {
  V exponent = x;
  const V m = split_exponent(magnitude(x), exponent);
  const V s = (m - splat(1)) / (m + splat(1));
  const V square = s * s;
  V sum = splat(2.0 / 29);
  for (int k = 27; k > 0; k -= 2) sum = multiply_add(sum, square, splat(2.0 / k));
  return multiply_add(exponent, splat(0x1.62e42fefa39efp-1), sum * s);
}

template <OscillatorShape Shape>
FPMATH_OSCILLATOR_INLINE V oscillator_value(const Oscillator& oscillator, V index, V amplitude, V drift) {
  const V high = multiply_add(index, splat(oscillator.rate[0]), splat(oscillator.start[0]));
  const V middle = multiply_add(index, splat(oscillator.rate[1]), splat(oscillator.start[1]));
  const V low = multiply_add(index, splat(oscillator.rate[2]), splat(oscillator.start[2])) + drift;
  // The last bit of `shifted` is that of the nearest whole number.
  const V shift = splat(0x1.8p52);
  const V shifted = (high + middle) + shift;
  const V rest = high - (shifted - shift);
  const V angle = (rest + middle) + low;
  V value = amplitude;
  if constexpr (Shape == OscillatorShape::sine) {
    value = flip_sign_if_odd(amplitude * sine_of_half_turns(angle), shifted);
  } else if constexpr (Shape == OscillatorShape::log_sine) {
    value = amplitude - log_of_magnitude(sine_of_half_turns(angle));
  } else {
    // Formed from the parts, 1/2 - |angle| keeps its precision.
    const V side = sign_of(angle);
    const V to_pole = ((splat(0.5) - side * rest) - side * middle) - side * low;
    value = zero_unless_at_least(amplitude * tangent_of_half_turns(angle, to_pole), magnitude(to_pole),
                                 splat(oscillator.floor));
  }
  return zero_unless_at_least(value, magnitude(angle), splat(oscillator.floor));
}
