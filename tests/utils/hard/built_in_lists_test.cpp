#include "fpmath/utils/hard/built_in_lists.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "fpmath/utils/hard/hardness.h"

namespace fpmath {
namespace {

/// Mirror images are confirmed too, which tests that the function is odd or even.
TEST(BuiltInLists, MpfrConfirmsEveryCase) {
  ASSERT_FALSE(built_in_list_names().empty());
  for (const std::string& name : built_in_list_names()) {
    const Curve curve(find_operation(name));
    const BuiltInList list = built_in_list(curve.operation()).value_or(BuiltInList{});
    EXPECT_EQ(list.bits, 52) << name;
    EXPECT_FALSE(list.cases.empty()) << name;
    std::vector<Ordinal> inputs = list.cases;
    std::ranges::sort(inputs);
    EXPECT_EQ(std::ranges::adjacent_find(inputs), inputs.end()) << name;
    for (const Stretch& ends : list.families) inputs.insert(inputs.end(), {ends.first, ends.last});
    for (const Ordinal x : inputs) {
      const Hardness hardness = hardness_at(curve, x, list.bits);
      ASSERT_TRUE(list.range.contains(x) &&
                  (hardness.kind == Hardness::Kind::exact || hardness.bits >= list.bits))
          << curve.operation().call(curve.input(x));
    }
  }
}

TEST(BuiltInLists, ServeOnlyTheirOwnFunctionAndFormat) {
  const auto cases = [](const Operation& operation) {
    return built_in_list(operation).value_or(BuiltInList{}).cases;
  };
  EXPECT_TRUE(cases(find_operation("sinf")).empty());
  EXPECT_TRUE(cases(find_operation("sinl")).empty());
  EXPECT_TRUE(cases(find_operation("pow")).empty());
  EXPECT_EQ(cases(find_operation("sincos").outputs().at(1)), cases(find_operation("cos")));
  EXPECT_NE(cases(find_operation("sincospi").outputs().at(1)), cases(find_operation("cos")));
}

}  // namespace
}  // namespace fpmath
