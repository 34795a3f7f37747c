#include "fpmath/utils/oracle/expression/laurent.h"

#include <algorithm>
#include <utility>

namespace fpmath::inline oracle::expressions {
namespace {

/// Longer terms are kept as balls.
constexpr slong max_term_bits = 1 << 15;

bool is_short_and_exact(const Ball& x) {
  return arb_is_exact(x.get()) != 0 &&
         (arb_is_zero(x.get()) != 0 ||
          std::abs(arf_abs_bound_lt_2exp_si(midpoint(x))) < max_term_bits);
}

}  // namespace

Laurent::Laurent(slong order, const Series& terms, slong known, RationalPolynomial head,
                 slong exact)
    : order_(order),
      terms_(terms.with(max_terms, terms.precision())),
      known_(known),
      head_(std::move(head)),
      exact_(std::min(exact, known)) {
  head_ = head_.first_terms(exact_);
  for (slong k = 0; k < exact_; ++k) terms_.set(k, head_.term(k).coefficient(0, precision()));
  while (head_.bits() > max_term_bits) head_ = head_.first_terms(exact_ /= 2);
  for (; exact_ < known_ && is_short_and_exact(terms_[exact_]); ++exact_)
    head_ = head_ + RationalPolynomial(terms_[exact_]).shifted(exact_);

  slong zeros = 0;
  while (zeros < exact_ && head_.term(zeros).is_zero()) ++zeros;
  order_ += zeros;
  terms_ = terms_.without_first(zeros);
  known_ -= zeros;
  head_ = head_.shifted(-zeros);
  exact_ -= zeros;
}

Laurent Laurent::exactly(const RationalPolynomial& polynomial, slong precision) {
  return {0, Series(0, 0, max_terms, precision), max_terms, polynomial, max_terms};
}

Laurent Laurent::constant(const Ball& value, slong precision) {
  return {0, Series(value, 0, max_terms, precision), max_terms, 0, 0};
}

int Laurent::sign() const {
  const Ball first = terms_[0];
  return known_ == 0 ? 0 : arb_is_positive(first.get()) - arb_is_negative(first.get());
}

Ball Laurent::limit() const {
  if (order_ > 0) return 0;
  return order_ == 0 && known_ > 0 ? terms_[0] : terms_.indeterminate()[0];
}

std::optional<RationalPolynomial> Laurent::exact_limit() const {
  if (order_ > 0) return RationalPolynomial();
  return order_ == 0 && exact_ > 0 ? std::optional(head_.term(0)) : std::nullopt;
}

Laurent Laurent::from(slong order) const {
  const slong zeros = std::min(order_ - order, max_terms);
  Laurent longer = *this;
  longer.order_ = order;
  for (slong k = 0; k < max_terms; ++k) longer.terms_.set(k, k < zeros ? 0 : terms_[k - zeros]);
  longer.known_ = std::min(known_ + zeros, max_terms);
  longer.head_ = head_.shifted(zeros);
  longer.exact_ = std::min(exact_ + zeros, max_terms);
  return longer;
}

Laurent Laurent::inverse() const {
  return {-order_, 1 / terms_, known_, exact_ > 0 ? head_.inverse_series(exact_) : 0, exact_};
}

Laurent Laurent::inside(const Laurent& outer) const {
  const Laurent f = outer.from(0);
  const Laurent g = from(0);
  const slong exact = std::min(f.exact_, g.exact_);
  const RationalPolynomial change = g.head_ - g.head_.term(0);
  RationalPolynomial head;
  for (slong k = exact - 1; k >= 0; --k)
    head = (head * change).first_terms(exact) + f.head_.term(k);
  return {0, f.terms_.about(g.terms_), std::min(f.known_, g.known_), head, exact};
}

Laurent operator+(const Laurent& a, const Laurent& b) {
  const slong order = std::min(a.order_, b.order_);
  const Laurent x = a.from(order);
  const Laurent y = b.from(order);
  return {order, x.terms_ + y.terms_, std::min(x.known_, y.known_), x.head_ + y.head_,
          std::min(x.exact_, y.exact_)};
}

Laurent operator*(const Laurent& a, const Laurent& b) {
  return {a.order_ + b.order_, a.terms_ * b.terms_, std::min(a.known_, b.known_), a.head_ * b.head_,
          std::min(a.exact_, b.exact_)};
}

}  // namespace fpmath::inline oracle::expressions
