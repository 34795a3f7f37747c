#pragma once

#include "fpmath/utils/oracle/types/real.h"
#include "fpmath/utils/testing/neutral_scope.h"

namespace fpmath::testing {

/// A `NeutralScope` for code that uses MPFR, whose state a subject may have changed too.
class OracleScope {
 public:
  OracleScope() {
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
    mpfr_set_default_prec(53);
    mpfr_set_default_rounding_mode(MPFR_RNDN);
    mpfr_clear_flags();
  }
  ~OracleScope() {
    mpfr_set_emin(least_);
    mpfr_set_emax(greatest_);
    mpfr_set_default_prec(precision_);
    mpfr_set_default_rounding_mode(rounding_);
    mpfr_flags_restore(flags_, MPFR_FLAGS_ALL);
  }
  OracleScope(const OracleScope&) = delete;
  OracleScope& operator=(const OracleScope&) = delete;

 private:
  NeutralScope neutral_;
  mpfr_exp_t least_ = mpfr_get_emin();
  mpfr_exp_t greatest_ = mpfr_get_emax();
  mpfr_prec_t precision_ = mpfr_get_default_prec();
  mpfr_rnd_t rounding_ = mpfr_get_default_rounding_mode();
  mpfr_flags_t flags_ = mpfr_flags_save();
};

}  // namespace fpmath::testing
