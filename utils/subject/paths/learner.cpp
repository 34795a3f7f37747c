// Three kinds of step take turns. *Exploring* changes a known input at random. *Solving* brings the
// two numbers of one comparison together, which reaches equalities, patterns of bits and narrow
// bands. A *visit* goes to the edges and corners of one path or branch, where a cutoff that is a
// little off shows.
#include "fpmath/utils/subject/paths/learner.h"

#include <algorithm>
#include <map>
#include <set>

#include "fpmath/utils/subject/paths/argument_moves.h"
#include "fpmath/utils/subject/paths/path_map.h"

namespace fpmath::inline subject {
namespace {

// Work is counted, not timed, so that it repeats. Its unit is a quick call.
constexpr std::uint64_t work_of_exclusion = 16;
constexpr std::uint64_t work_of_mpfr = 2;
constexpr std::uint64_t backward_jumps_per_work = 12;
constexpr std::uint64_t marks_per_work = 1024;
/// Code with few choices gets less than the request's effort.
constexpr std::uint64_t solving_for_each_mark = 4096;
constexpr std::uint64_t visiting_for_each_mark = 512;
/// Judging an input costs far more than a call, so at most one is given for so much work.
constexpr std::uint64_t work_for_each_input = 32;

class Learner {
 public:
  Learner(const WatchedFunction& function, const PathRequest& request)
      : function_(function),
        copy_(function.copy),
        request_(request),
        arity_(function.arguments.size()),
        random_(request.seed) {
    for (std::size_t k = 0; k < arity_; ++k)
      moves_.emplace_back(function.arguments[k], request.ranges[k]);
  }

  Paths run() && {
    if (request_.effort == 0) {
      describe();
    } else {
      for (const Input& start : request_.starts) call(point_of(start));
      learn();
    }
    found_.branches = 2 * copy_.jumps.size();
    return std::move(found_);
  }

 private:
  /// Whether an input is of some kind. It calls the input.
  using Test = std::function<bool(const Point&)>;

  [[nodiscard]] Input input_of(const Point& point) const {
    Input input{};
    for (std::size_t k = 0; k < arity_; ++k) input[k] = moves_[k].line().encoding(point[k]);
    return input;
  }

  [[nodiscard]] Point point_of(const Input& input) const {
    Point point{};
    for (std::size_t k = 0; k < arity_; ++k) point[k] = moves_[k].line().ordinal(input[k]);
    return point;
  }

  /// The hash of the path; nothing for an input that may not be called.
  std::optional<std::uint64_t> call(const Point& point) {
    ++work_;
    for (std::size_t k = 0; k < arity_; ++k) {
      if (moves_[k].stretch_of(point[k]) == nullptr) return std::nullopt;
    }
    const Input input = input_of(point);
    if (function_.is_excluded) {
      work_ += work_of_exclusion;
      if (function_.is_excluded(input)) return std::nullopt;
    }
    work_ += copy_.record([&] { function_.call(input); }) / backward_jumps_per_work +
             copy_.marks().size() / marks_per_work;
    return map_.add(point, copy_.marks(), random_);
  }

  /// Has the input judged.
  void give(const Point& point) {
    const auto hash = call(point);
    if (const auto path = hash ? map_.find(*hash) : std::nullopt) {
      given_count_ += given_[*path].insert(point).second ? 1 : 0;
    } else if (hash) {
      given_count_ += given_elsewhere_.insert(point).second ? 1 : 0;
    }
  }

  template <typename T>
  const T& any_of(const std::vector<T>& some) {
    return some[random_.up_to(some.size() - 1)];
  }
  Point member_with(Mark mark) {
    return any_of(map_.paths()[any_of(map_.paths_with(mark))].members);
  }
  /// Half of the time every mark is as likely as any other, however few paths have it.
  Point any_member() {
    return map_.seen().empty() || random_.up_to(1) == 0 ? any_of(any_of(map_.paths()).members)
                                                        : member_with(any_of(map_.seen()));
  }

  Test on_path_of(const Point& member) {
    return [this, path = call(member)](const Point& point) { return path && call(point) == path; };
  }
  Test with_mark(Mark mark) {
    return [this, mark](const Point& point) { return call(point) && copy_.marks()[mark] != 0; };
  }

  void learn() {
    const std::size_t known = map_.paths().size();
    for (int i = 0; i < 256; ++i) {
      Point point{};
      for (std::size_t k = 0; k < arity_; ++k) point[k] = moves_[k].fresh(random_);
      call(point);
    }
    if (map_.paths().empty()) return;
    work_ = 0;
    const auto half_effort = [&](std::uint64_t for_each_mark) {
      return std::min(request_.effort / 2, for_each_mark * arity_ * map_.seen().size());
    };
    while (work_ < half_effort(solving_for_each_mark)) {
      const std::uint64_t before = work_;
      solve_one();
      // As much again goes into exploring.
      for (const std::uint64_t end = 2 * work_ - before + 64; work_ < end;)
        call(changed(any_member()));
    }
    span_rare_marks();
    work_ = 0;
    given_count_ = 0;
    climb(known);
    while (std::max(work_, given_count_ * work_for_each_input / 2) <
           half_effort(visiting_for_each_mark))
      visit_one();

    for (std::size_t i = 0; i < map_.paths().size(); ++i) {
      const Point& first = map_.paths()[i].members.front();
      given_[i].erase(first);
      std::vector<Input>& path = found_.paths.emplace_back(1, input_of(first));
      for (const Point& point : given_[i]) path.push_back(input_of(point));
    }
    for (const Point& point : given_elsewhere_) found_.paths.emplace_back(1, input_of(point));
  }

  /// Moves an input by so many ordinals, one way or the other.
  using Direction = std::function<Point(Point, UInt128 distance, bool up)>;

  static Direction along(std::size_t k) {
    return [k](Point point, UInt128 distance, bool up) {
      point[k] = stepped(point[k], distance, up);
      return point;
    };
  }

  /// Adds whole numbers, which keeps the index of a table or the rest of a reduction.
  Direction by_whole_steps(std::size_t k) {
    return [this, k](Point point, UInt128 distance, bool up) {
      work_ += work_of_mpfr;
      point[k] = moves_[k].shifted(point[k], static_cast<std::uint32_t>(distance), up);
      return point;
    };
  }

  /// Scales all real arguments at once, so that their ratios stay, or some of their products. No
  /// step in one argument leads far along a path that needs those, as that of `hypot` does.
  Direction any_diagonal() {
    const std::uint64_t shrinking = random_.up_to(1) == 0 ? 0 : random_.next();
    // Of three or more, one may have to stay.
    const std::size_t staying = arity_ > 2 ? random_.up_to(arity_) : arity_;
    return [this, shrinking, staying](Point point, UInt128 distance, bool up) {
      for (std::size_t k = 0; k < arity_; ++k) {
        const bool grows = up != ((shrinking >> k & 1) != 0);
        if (k != staying && !function_.arguments[k].is_integer())
          point[k] = stepped(point[k], distance, grows != (point[k] < 0));
      }
      return point;
    };
  }

  Point changed(Point point) {
    if (arity_ > 1 && random_.up_to(7) == 0) {
      const std::size_t k = random_.up_to(arity_ - 1);
      const UInt128 distance = distance_between(point[k], moves_[k].near(point[k], random_));
      const Direction diagonal = any_diagonal();
      return diagonal(point, distance, random_.up_to(1) == 0);
    }
    do {
      const std::size_t k = random_.up_to(arity_ - 1);
      const std::size_t other = random_.up_to(arity_ - 1);
      if (random_.up_to(3) != 0) {
        point[k] = moves_[k].changed(point[k], random_);
        continue;
      }
      // The value of another argument, or of this one in another call; or one near that.
      const bool is_alike = other != k && function_.arguments[other] == function_.arguments[k];
      point[k] = is_alike ? point[other] ^ (random_.up_to(1) == 0 ? 0 : -1) : any_member()[k];
      if (random_.up_to(1) == 0) point[k] = moves_[k].near(point[k], random_);
    } while (random_.up_to(3) == 0);
    return point;
  }

  /// Moves argument `k` of `inside`, which passes the test, towards `outside`, until its neighbour
  /// does not. Gives that neighbour. With `whole`, the test sees only whole numbers.
  Point bisect_to_edge(Point& inside, std::size_t k, Ordinal outside, const Test& test,
                       bool whole = false) {
    Point middle = inside;
    for (Ordinal last = inside[k]; distance_between(last, outside) > 1;) {
      const Ordinal half = stepped(last, distance_between(last, outside) / 2, outside > last);
      middle[k] = whole ? moves_[k].whole(half) : half;
      if (middle[k] == inside[k] || test(middle)) {
        last = half;
        inside = middle;
      } else {
        outside = half;
      }
    }
    middle[k] = outside;
    return middle;
  }

  /// Moves argument `k` of `inside` up or down to an edge of what passes the test, and gives the
  /// input beyond. It is the nearest edge, or else one that may lie past gaps.
  Point go_to_edge(Point& inside, std::size_t k, bool up, const Test& test, bool nearest) {
    const Stretch* const range = moves_[k].stretch_of(inside[k]);
    const Ordinal end = range == nullptr ? inside[k] : up ? range->last : range->first;
    Point next = inside;
    // A whole number whose neighbour fails is on a path for whole numbers.
    next[k] = stepped(inside[k], 1, up);
    const bool whole = !nearest && moves_[k].whole(inside[k]) == inside[k] && !test(next);
    for (int scale = nearest ? 0 : 127; inside[k] != end; scale = std::min(scale + 1, 127)) {
      next[k] =
          stepped(inside[k], std::min(UInt128{1} << scale, distance_between(inside[k], end)), up);
      if (!test(next)) return bisect_to_edge(inside, k, next[k], test, whole);
      inside = next;
    }
    return inside;
  }

  /// Takes a comparison, most often one with an outcome that was never seen.
  void solve_one() {
    const bool wants_open = random_.up_to(2) != 0;
    tries_.resize(copy_.comparisons.size());
    std::optional<std::size_t> chosen;
    const auto rank = [&](std::size_t index) {
      const auto [mark, end] = copy_.comparisons[index];
      bool is_open = false;
      for (Mark outcome = mark + 1; outcome < end; ++outcome) is_open |= !map_.has_seen(outcome);
      return std::pair(wants_open && !is_open, tries_[index]);
    };
    // The least tried of a few.
    for (std::size_t i = 0; i < std::min<std::size_t>(tries_.size(), 32); ++i) {
      const std::size_t index = random_.up_to(tries_.size() - 1);
      if (map_.has_seen(copy_.comparisons[index].mark) && (!chosen || rank(index) < rank(*chosen)))
        chosen = index;
    }
    if (!chosen) return;
    ++tries_[*chosen];
    Point point = member_with(copy_.comparisons[*chosen].mark);
    Target target{*chosen, std::nullopt};
    if (call(point) && copy_.turns(*chosen) > 1 && random_.up_to(3) != 0)
      target.turn = random_.up_to(copy_.turns(*chosen) - 1);
    solve(target, point);
  }

  /// A comparison, and which of its turns in a call; the last, if none is given.
  struct Target {
    std::size_t index;
    std::optional<std::size_t> turn;
  };

  std::optional<std::pair<Ordinal, Ordinal>> operands(const Target& target, const Point& point) {
    return call(point) ? copy_.operands(target.index, target.turn) : std::nullopt;
  }

  void solve(const Target& target, Point point) {
    constexpr int bits_of_whole_steps = 20;
    const std::size_t first = random_.up_to(arity_ - 1);
    if (arity_ > 1 && random_.up_to(1) == 0 && substitute(target, point)) {
      give(point);
    } else if (random_.up_to(3) == 0) {
      close_gap(target, point, by_whole_steps(first), bits_of_whole_steps);
    } else if (arity_ > 1 && random_.up_to(1) == 0) {
      close_gap(target, point, any_diagonal(), moves_[first].bits());
    }
    for (std::size_t i = 0; i < arity_; ++i) {
      const std::size_t k = (first + i) % arity_;
      if (!close_gap(target, point, along(k), moves_[k].bits())) continue;
      give(point);
      // Each side of the equality is another outcome.
      for (const bool up : {false, true}) {
        Point edge = point;
        const Point beyond = go_to_edge(edge, k, up, with_order(target, point), true);
        for (const Point& side : {edge, beyond}) {
          give(side);
          if (arity_ == 1) continue;
          give(with_twins(side, k));
          give_corner(side, k + 1, arity_ - 1, on_path_of(side));
        }
      }
      return;
    }
  }

  /// The arguments of the same type as number `k` take its magnitude. A bound on the largest
  /// argument, as in `hypot`, is tightest there.
  [[nodiscard]] Point with_twins(Point point, std::size_t k) const {
    for (std::size_t other = 0; other < arity_; ++other) {
      if (function_.arguments[other] == function_.arguments[k])
        point[other] = (point[other] < 0) == (point[k] < 0) ? point[k] : ~point[k];
    }
    return point;
  }

  using Order = std::optional<std::strong_ordering>;

  static Order order_of(const std::optional<std::pair<Ordinal, Ordinal>>& both) {
    return both ? Order(both->first <=> both->second) : std::nullopt;
  }

  /// Those of all comparisons.
  std::vector<Order> orders_at(const Point& point) {
    std::vector<Order> orders(copy_.comparisons.size());
    if (!call(point)) return orders;
    work_ += orders.size() / 16;
    for (std::size_t i = 0; i < orders.size(); ++i)
      orders[i] = order_of(copy_.operands(i, std::nullopt));
    return orders;
  }

  /// Where an argument itself is compared, gives it the other number or a neighbour of that. If
  /// the way to the comparison is then lost, as a condition on x * y would be, another argument
  /// moves to restore it. `start` changes only if that reaches the comparison again.
  bool substitute(const Target& target, Point& start) {
    constexpr int most_repairs = 3;
    Point point = start;
    const auto both = operands(target, point);
    if (!both) return false;
    const std::vector<Order> wanted = orders_at(point);
    const std::size_t k = random_.up_to(arity_ - 1);
    const auto beside = static_cast<Ordinal>(random_.up_to(2)) - 1;
    auto value = moves_[k].replaced(point[k], both->first, both->second + beside);
    if (!value) value = moves_[k].replaced(point[k], both->second, both->first + beside);
    if (!value) return false;
    point[k] = *value;
    for (int repairs = 0; repairs < most_repairs && !operands(target, point); ++repairs) {
      // Any that changed may have turned the call away. Each is as likely to be taken.
      const std::vector<Order> orders = orders_at(point);
      std::optional<Target> lost;
      for (std::size_t i = 0, others = 0; i < wanted.size(); ++i) {
        if (orders[i] && wanted[i] && orders[i] != wanted[i] && random_.up_to(others++) == 0)
          lost = Target{i, std::nullopt};
      }
      if (!lost) return false;
      const std::size_t other = (k + 1 + random_.up_to(arity_ - 2)) % arity_;
      if (random_.up_to(3) == 0) point[other] = ~point[other];
      if (!close_gap(*lost, point, along(other), moves_[other].bits())) continue;
      for (const int step : {0, 1, -1, 4, -4}) {
        const Point next = along(other)(point, std::abs(step), step > 0);
        if (order_of(operands(*lost, next)) != wanted[lost->index]) continue;
        point = next;
        break;
      }
    }
    if (!operands(target, point)) return false;
    start = point;
    return true;
  }

  /// Whether the numbers of a comparison are in the same order as for `member`.
  Test with_order(const Target& target, const Point& member) {
    return [this, target, wanted = order_of(operands(target, member))](const Point& point) {
      return order_of(operands(target, point)) == wanted;
    };
  }

  /// Moves `point` by ever smaller powers of two, below 2^`bits`, while that brings the numbers of
  /// a comparison nearer. Says whether they met or crossed.
  bool close_gap(const Target& target, Point& point, const Direction& direction, int bits) {
    auto best = operands(target, point);
    if (!best) return false;
    // Large steps may lead to a place where the numbers come near and never meet.
    const int top = random_.up_to(1) == 0 ? bits : bits - static_cast<int>(random_.up_to(15));
    int steps_left = 2 * bits;
    for (int scale = top - 1; scale >= 0 && steps_left > 0 && best->first != best->second;) {
      bool is_nearer = false;
      for (const bool up : {true, false}) {
        const Point next = direction(point, UInt128{1} << scale, up);
        const auto both = operands(target, next);
        if (!both) continue;
        is_nearer = distance_between(both->first, both->second) <
                    distance_between(best->first, best->second);
        if (is_nearer) {
          best = both;
          point = next;
          --steps_left;
          break;
        }
        const bool crossed = (both->first < both->second) != (best->first < best->second);
        if (crossed && scale == 0) return true;
      }
      if (!is_nearer) --scale;
    }
    return best->first == best->second;
  }

  /// Gives inputs near the first start that has each mark, on that start's path. So each branch
  /// climbs to its own largest error, whatever the others have.
  void climb(std::size_t starts) {
    constexpr std::size_t most_climbers = 96;
    std::set<std::size_t> paths;
    for (const Mark mark : map_.seen()) {
      if (const std::size_t path = map_.paths_with(mark).front(); path < starts) paths.insert(path);
    }
    for (const std::size_t path : paths) {
      if (random_.up_to(paths.size() - 1) >= most_climbers) continue;
      const Point start = map_.paths()[path].members.front();
      const Test test = on_path_of(start);
      for (int tried = 0, kept = 0; tried < 64 && kept < 12; ++tried) {
        Point point = start;
        do {
          const std::size_t k = random_.up_to(arity_ - 1);
          point[k] = moves_[k].near(point[k], random_);
        } while (arity_ > 1 && random_.up_to(1) == 0);
        if (!test(point)) continue;
        give(point);
        ++kept;
      }
      add_span(start, test);
    }
  }

  Stretch side_of(const Point& point, std::size_t k, const Test& test, bool nearest) {
    Point low = point;
    Point high = point;
    go_to_edge(low, k, false, test, nearest);
    go_to_edge(high, k, true, test, nearest);
    return {low[k], high[k]};
  }

  void add_span(const Point& point, const Test& test) {
    const Stretch side = side_of(point, 0, test, false);
    if (side.width() > 0) found_.spans.push_back({input_of(point), side});
  }

  /// Adds a span for each of the marks that the fewest paths have, the rarest first. Unlike those
  /// of a path, its ends do not depend on the other choices of a call.
  void span_rare_marks() {
    constexpr std::size_t most_spans = 64;
    std::vector<Mark> marks = map_.seen();
    std::ranges::stable_sort(marks, {}, [&](Mark mark) { return map_.paths_with(mark).size(); });
    // Marks that always come together need one span.
    std::set<std::vector<std::size_t>> done;
    std::erase_if(marks, [&](Mark mark) { return !done.insert(map_.paths_with(mark)).second; });
    marks.resize(std::min(marks.size(), most_spans));
    for (const Mark mark : marks) add_span(member_with(mark), with_mark(mark));
  }

  /// Takes one of the marks that have had the fewest visits, and goes to corners of all that has
  /// the mark, or of one path that does.
  void visit_one() {
    visits_.resize(copy_.marks().size());
    Mark mark = any_of(map_.seen());
    for (int i = 0; i < 8; ++i) {
      if (const Mark other = any_of(map_.seen()); visits_[other] < visits_[mark]) mark = other;
    }
    const std::size_t path = any_of(map_.paths_with(mark));
    for (const Mark passed : map_.paths()[path].marks) ++visits_[passed];
    Point point = any_of(map_.paths()[path].members);
    const Test test = random_.up_to(1) == 0 ? with_mark(mark) : on_path_of(point);
    // A random walk spreads the visits over the whole of it.
    for (int step = 1; step <= 32; ++step) {
      if (const Point next = changed(point); test(next)) point = next;
      if (step % 16 == 0) give(point);
    }
    if (random_.up_to(3) == 0) add_span(point, test);
    if (arity_ > 1 && random_.up_to(2) == 0) go_along_diagonal(point, test);
    give_corner(point, random_.up_to(arity_ - 1), arity_, test);
  }

  /// Moves to an edge in one argument, which may be a bound on the ratio, and then along that.
  void go_along_diagonal(Point& point, const Test& test) {
    const std::size_t k = random_.up_to(arity_ - 1);
    go_to_edge(point, k, random_.up_to(1) == 0, test, false);
    const Direction diagonal = any_diagonal();
    const bool up = random_.up_to(1) == 0;
    for (int scale = moves_[k].bits() - 1; scale >= 0; --scale) {
      if (const Point next = diagonal(point, UInt128{1} << scale, up); test(next)) point = next;
    }
    give(point);
  }

  /// Moves `count` arguments in turn to an edge, and gives both sides of each.
  void give_corner(Point point, std::size_t first, std::size_t count, const Test& test) {
    for (std::size_t i = 0; i < count; ++i) {
      const bool up = random_.up_to(1) == 0;
      give(go_to_edge(point, (first + i) % arity_, up, test, false));
      give(point);
    }
  }

  void describe() {
    std::map<std::uint64_t, std::size_t> numbers;
    for (const Input& start : request_.starts) {
      const auto hash = call(point_of(start));
      if (!hash) continue;
      const auto [entry, is_new] = numbers.try_emplace(*hash, found_.paths.size());
      if (is_new) found_.paths.emplace_back();
      found_.paths[entry->second].push_back(start);
    }
    for (const Input& input : request_.measured) {
      const Point point = point_of(input);
      const Test test = on_path_of(point);
      std::vector<Stretch>& sides = found_.sides.emplace_back();
      for (std::size_t k = 0; k < arity_; ++k) sides.push_back(side_of(point, k, test, true));
    }
    for (const auto [offset, mark] : copy_.jumps) {
      for (const Mark branch : {mark, mark + 1}) {
        if (!map_.has_seen(branch)) found_.unreached.push_back(offset);
      }
    }
    for (const Point& point : map_.cover()) found_.cover.push_back(input_of(point));
  }

  const WatchedFunction& function_;
  WatchedCopy& copy_;
  const PathRequest& request_;
  std::size_t arity_;
  Random random_;
  std::vector<ArgumentMoves> moves_;
  PathMap map_;
  std::uint64_t work_ = 0;
  /// For each comparison, and for each mark.
  std::vector<std::uint32_t> tries_;
  std::vector<std::uint32_t> visits_;
  /// The inputs to judge, by their paths; and those whose paths the map has no room for.
  std::map<std::size_t, std::set<Point>> given_;
  std::set<Point> given_elsewhere_;
  std::uint64_t given_count_ = 0;
  Paths found_;
};

}  // namespace

Paths learn_paths(const WatchedFunction& function, const PathRequest& request) {
  return Learner(function, request).run();
}

}  // namespace fpmath::inline subject
