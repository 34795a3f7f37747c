#include "fpmath/tests/utils/audit/subjects.h"

#include <algorithm>
#include <unordered_map>

#include "fpmath/utils/inputs/landmarks.h"
#include "fpmath/utils/inputs/zones.h"

namespace fpmath {

std::vector<Mode> every_mode() {
  std::vector<Mode> modes;
  for (const Denormals denormals : all_denormals) {
    for (const Rounding rounding : all_roundings) {
      if (cpu_supports(denormals)) modes.push_back({rounding, denormals});
    }
  }
  return modes;
}

std::vector<std::string> unary_names(FormatId format) {
  std::vector<std::string> names;
  for (const Operation& operation : all_operations()) {
    if (operation.format == format && operation.signature.is_plain() && can_certify(operation))
      names.push_back(operation.name());
  }
  return names;
}

template <Format F>
std::unique_ptr<Subject> noisy_subject(const Operation& operation) {
  const auto known = std::make_shared<std::unordered_map<std::uint64_t, Reference<F>>>();
  return subject_of<F>(operation.name(), [=](F x) {
    const Rounding rounding = current_mode().rounding;
    const std::uint64_t bits = FPBits<F>(x).bits();
    if (!known->contains(bits)) {
      const ScopedMode plain(Mode{});
      if (known->size() > 1 << 16) known->clear();
      (*known)[bits] = exact_reference<F>(operation, {bits});
    }
    const FPBits<F> correct = correct_result(known->at(bits), rounding);
    const std::uint64_t noise = Random(bits).next();
    const std::uint64_t style = Random(bits / 64).next() % 4;
    if (style < 2 || noise % 4 != 0) return correct.value();
    const std::array<std::uint64_t, 8> wrong{correct.bits() + 1U,
                                             correct.bits() - 1U,
                                             correct.bits() + (noise >> 57),
                                             correct.bits() - (noise >> 60),
                                             FPBits<F>::zero(correct.is_negative()).bits(),
                                             std::uint64_t{correct.bits()} ^ FPBits<F>::sign_mask,
                                             FPBits<F>::inf().bits(),
                                             noise >> 8};
    return FPBits<F>::from_bits(wrong[(noise >> 2) % (style == 2 ? 2 : 8)]).value();
  });
}

std::unique_ptr<Subject> noisy_float_subject(const Operation& operation) {
  return noisy_subject<float>(operation);
}

static void expect_near_measures(const Tally& fast, const Tally& plain, const std::string& where) {
  const Measures& a = fast.measures;
  const Measures& b = plain.measures;
  EXPECT_EQ(a.inputs, fast.judged()) << where;
  const double slack =
      16.0 * static_cast<double>(b.inputs) + 1e-5 * static_cast<double>(b.error_sum);
  EXPECT_NEAR(static_cast<double>(a.error_sum), static_cast<double>(b.error_sum), slack) << where;
  EXPECT_NEAR(static_cast<double>(a.signed_sum), static_cast<double>(b.signed_sum), slack) << where;
  if (plain.worst.error < 0.01) return;
  for (const auto figure : {&Measures::absolute, &Measures::relative}) {
    if ((a.*figure).error == (b.*figure).error || (a.*figure).at == (b.*figure).at) continue;
    EXPECT_NEAR((a.*figure).error / (b.*figure).error, 1, 1e-4) << where;
  }
}

void expect_same_verdicts(Tally fast, const Tally& plain, const std::string& where) {
  if (fast.unranked == 0 && fast.worst.error != plain.worst.error) {
    EXPECT_NEAR(fast.worst.error, plain.worst.error, 6e-7 * std::max(1.0, plain.worst.error))
        << where;
  }
  if (fast.unranked == 0) expect_near_measures(fast, plain, where);
  fast.measures = plain.measures;
  fast.worst = plain.worst;
  // Only some judges keep this example.
  fast.of(Outcome::inaccurate).first = plain.of(Outcome::inaccurate).first;
  fast.unranked = plain.unranked;
  fast.exact_calls = plain.exact_calls;
  EXPECT_TRUE(fast == plain) << where << ": " << fast.misrounded() << " and " << plain.misrounded()
                             << " misrounded, " << fast.breaches.count << " and "
                             << plain.breaches.count << " breaches";
}

void expect_oracles_agree(const Operation& operation, const std::vector<Piece>& pieces,
                          const Limit& limit) {
  const EnclosureTable table(operation, binades_of(operation.format, pieces), 1);
  const auto subject = visit_format_of_width<16, 32>(
      operation.format, [&]<Format F>(F) { return noisy_subject<F>(operation); });
  const Trial trial{*subject, every_mode(), limit};
  const auto certified = host_sweeper(trial, &table);
  const auto mpfr = host_sweeper(trial, nullptr);
  std::uint64_t misrounded = 0;
  for (const Piece& piece : pieces) {
    const std::vector<Tally> fast = certified->sweep({&piece, 1});
    const std::vector<Tally> plain = mpfr->sweep({&piece, 1});
    for (std::size_t mode = 0; mode < fast.size(); ++mode) {
      ASSERT_EQ(plain[mode].inputs(), piece.count);
      misrounded += plain[mode].misrounded();
      expect_same_verdicts(fast[mode], plain[mode],
                           operation.call({piece.first}) + " on, mode " + std::to_string(mode));
    }
    if (testing::Test::HasFailure()) return;
  }
  EXPECT_GT(misrounded, 0U);
}

std::vector<Piece> seeded_pieces(const Operation& operation, std::uint32_t stride,
                                 std::uint32_t size) {
  const NumberLine line(operation.format);
  Random random(operation.name().size());
  std::vector<std::uint32_t> centres;
  for (std::uint32_t binade = 0; binade < 512; binade += stride) {
    centres.push_back((binade + random.up_to(stride - 1)) % 512 << 23 |
                      random.up_to((1 << 23) - 1));
  }
  for (const ZoneStretch& zone : find_zones(operation))
    centres.push_back(line.encoding(zone.inputs.last));
  centres.push_back(line.encoding(line.round(1.0)));
  if (stride == 1) {
    for (const Ordinal x : sign_changes(operation)) centres.push_back(line.encoding(x));
    for (const Ordinal x : special_values(line)) centres.push_back(line.encoding(x));
  }
  std::ranges::sort(centres);
  std::vector<Piece> pieces;
  for (const std::uint32_t centre : centres) {
    const std::uint32_t start = centre >> 23 << 23;
    pieces.push_back(
        {start + std::min(std::max(centre - start, size / 2) - size / 2, (1 << 23) - size), size});
  }
  return pieces;
}

}  // namespace fpmath
