#include "fpmath/utils/support/packing.h"

#include <gtest/gtest.h>

#include <map>
#include <vector>

namespace fpmath {
namespace {

using Table = std::map<std::string, std::vector<std::vector<int>>>;

TEST(Packing, ValuesComeBackInOrder) {
  const Table table{{"", {}}, {std::string("a\0b", 3), {{1, -2}, {}}}};
  const std::pair<std::string, double> pair{"half", 0.5};
  EXPECT_EQ((unpacked<Table, bool, std::pair<std::string, double>>(packed(table, true, pair))),
            std::tuple(table, true, pair));
}

TEST(Packing, EveryShortenedMessageIsRefused) {
  const std::string whole = packed(Table{{"key", {{1, 2, 3}}}});
  for (std::size_t size = 0; size < whole.size(); ++size)
    EXPECT_THROW((void)unpacked<Table>(whole.substr(0, size)), TooFewBytes) << size;
}

TEST(Packing, AGarbledSizeAllocatesNothing) {
  EXPECT_THROW((void)unpacked<std::vector<int>>(packed(~std::size_t{0})), TooFewBytes);
}

}  // namespace
}  // namespace fpmath
