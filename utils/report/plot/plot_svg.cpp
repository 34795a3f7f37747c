#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fpmath/utils/report/markup.h"
#include "fpmath/utils/report/phrases.h"
#include "fpmath/utils/report/plot/captions.h"
#include "fpmath/utils/report/plot/plot_files.h"
#include "fpmath/utils/report/plot/scales.h"
#include "fpmath/utils/support/text.h"

namespace fpmath::report {
namespace {

/// In pixels. The picture is about as wide as a README's text.
constexpr double picture_width = 800;
constexpr double picture_margin = 16;
constexpr double curve_height = 280;
constexpr double map_height = 400;
/// The style has so many colours.
constexpr std::size_t most_series = 6;

/// Every rule names the picture's class, since a page that holds the picture gets them too.
constexpr std::string_view picture_style = R"(
.fpmath-plot { color: #1b2230; font: 12px Inter, system-ui, sans-serif; }
.fpmath-plot text, .fpmath-plot .area { fill: currentColor; }
.fpmath-plot .paper { fill: #fff; }
.fpmath-plot .line, .fpmath-plot .band { stroke: currentColor; stroke-linejoin: round; }
.fpmath-plot .line { fill: none; }
.fpmath-plot .band { fill: currentColor; }
.fpmath-plot .dim { color: #5d6778; } .fpmath-plot .rule { color: #dfe3ea; }
.fpmath-plot .over { color: #d12f2f; } .fpmath-plot .caution { color: #a35c00; }
.fpmath-plot .s0 { color: #2a66d9; } .fpmath-plot .s1 { color: #e07b00; }
.fpmath-plot .s2 { color: #12946b; } .fpmath-plot .s3 { color: #b24bc4; }
.fpmath-plot .s4 { color: #7a6a2b; } .fpmath-plot .s5 { color: #17a2c4; }
@media (prefers-color-scheme: dark) {
.fpmath-plot { color: #e4e8ef; } .fpmath-plot .paper { fill: #1b212b; }
.fpmath-plot .dim { color: #9aa5b6; } .fpmath-plot .rule { color: #343e4d; }
.fpmath-plot .over { color: #ff6b6b; } .fpmath-plot .caution { color: #f0b429; }
.fpmath-plot .s0 { color: #6ea2ff; } .fpmath-plot .s1 { color: #ffa63d; }
.fpmath-plot .s2 { color: #3fd0a0; } .fpmath-plot .s3 { color: #dc8cea; }
.fpmath-plot .s4 { color: #cdbd72; } .fpmath-plot .s5 { color: #62d6f0; }
}
)";

/// Lines of at most `width` bytes, but for a longer word.
std::vector<std::string> wrapped_lines(const std::string& text, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& word : split_words(text)) {
    if (lines.empty() || lines.back().size() + word.size() >= width) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  return lines;
}

/// In pixels, at most. A power of two is short, but for its markup.
double label_width(const std::string& label) {
  return label.ends_with('>') ? 36 : 7.5 * static_cast<double>(label.size());
}

double error_size(const StoredColumn& column) {
  return std::max(-column.min_ulp.value, column.max_ulp.value);
}

/// One column of a band, in pixels.
struct BandColumn {
  Slot across;
  double top;
  double bottom;
};

/// A path with one outline for each run of columns that touch. A lone speck is drawn larger.
std::string band_outline(std::span<const BandColumn> columns) {
  constexpr double dot = 3;
  std::string path;
  for (std::size_t first = 0, end = 0; first < columns.size(); first = end) {
    for (end = first + 1;
         end < columns.size() && columns[end].across.start == columns[end - 1].across.end;)
      ++end;
    const auto& [across, top, bottom] = columns[first];
    if (end == first + 1 && across.end - across.start < dot && bottom - top < dot) {
      path += fmt::format("M{0:.1f} {1:.1f}h{2}v{2}h-{2}Z", across.middle() - dot / 2,
                          (top + bottom - dot) / 2, dot);
      continue;
    }
    const auto step = [&](double x, double from, double to) {
      if (std::round(10 * from) != std::round(10 * to))
        path += fmt::format("H{:.1f}V{:.1f}", x, to);
    };
    path += fmt::format("M{:.1f} {:.1f}", columns[first].across.start, columns[first].top);
    for (std::size_t i = first + 1; i < end; ++i)
      step(columns[i].across.start, columns[i - 1].top, columns[i].top);
    path += fmt::format("H{:.1f}V{:.1f}", columns[end - 1].across.end, columns[end - 1].bottom);
    for (std::size_t i = end - 1; i > first; --i)
      step(columns[i].across.start, columns[i].bottom, columns[i - 1].bottom);
    path += fmt::format("H{:.1f}Z", columns[first].across.start);
  }
  return path;
}

/// The upper ends of a map's shades: even steps for small errors, and powers of two for large ones.
std::vector<double> shade_edges(double largest) {
  constexpr int shades = 6;
  std::vector<double> edges;
  if (largest <= shades) {
    const double step = round_step(std::max(largest, 0.5) / shades);
    for (int i = 1; edges.empty() || edges.back() < largest; ++i) edges.push_back(i * step);
    return edges;
  }
  const double factor = std::exp2(std::ceil(std::log2(largest) / (shades - 2)));
  for (edges = {0.5, 1}; edges.back() < largest;) edges.push_back(edges.back() * factor);
  return edges;
}

/// Draws panels from the top down.
class Picture {
 public:
  void add_curves(PanelRows rows) {
    add_heading(rows, "error in ULPs, result − exact");
    for (std::size_t i = 0; i < rows.size(); ++i) {
      add_swatch(picture_margin, fmt::format("s{}", i), 1);
      add_paragraph(series_caption(*rows[i]), "", 16);
    }
    const Slot down{y_ + 10, y_ + 10 + curve_height};
    double limit = limit_line(*rows.front());
    for (const Accuracy* row : rows) limit = limit_line(*row) == limit ? limit : 0;
    const ErrorScale y(rows, limit, down.start, down.end);
    make_room_for(y.ticks());
    const PositionScale x(rows, 0, frame_);
    add_axes(x.ticks(false), y.ticks(), down, true);
    for (const std::size_t i : widest_first(rows)) {
      add_band(*rows[i], x, y, {-infinite_error, infinite_error}, fmt::format("s{}", i),
               rows.size() == 1 ? 0.55 : 0.12);
    }
    if (limit != 0) add_limit(rows, x, y, limit);
    for (const Accuracy* row : rows) add_breaches(*row, x, down);
    for (std::size_t i = 0; i < rows.size(); ++i)
      add_worst_of_curve(*rows[i], i, x, y, rows.size());
    const std::string& by = plot_of(*rows.front()).by;
    add_axis_titles(by.empty() ? argument_title("x", x) : by,
                    y.is_linear() ? "ULPs" : "ULPs, logarithmic for large ones", down);
  }

  /// `largest` is the largest finite error that the shades must reach.
  void add_map(const Accuracy& row, double largest) {
    const std::array rows{&row};
    add_heading(rows, "the largest error in ULPs, by the first two arguments");
    add_paragraph(series_caption(row), "");
    const double limit = limit_line(row);
    const std::vector<double> edges = shade_edges(limit != 0 ? std::min(limit, largest) : largest);
    const Slot down{y_ + 32, y_ + 32 + map_height};
    const PositionScale y(rows, 1, {down.end, down.start});
    make_room_for(y.ticks(true));
    const PositionScale x(rows, 0, frame_);
    // By shade. The last is for errors that are infinite or over the limit.
    std::vector<std::string> paths(edges.size() + 1);
    for (const StoredColumn& cell : plot_of(row).columns) {
      const double size = error_size(cell);
      const Slot across = x.slot(cell.from[0]);
      const Slot up = y.slot(cell.from[1]);
      const auto shade = std::ranges::lower_bound(edges, size) - edges.begin();
      (limit != 0 && size > limit ? paths.back() : paths[shade]) += fmt::format(
          "M{0:.0f} {1:.0f}H{2:.0f}V{3:.0f}H{0:.0f}Z", across.start, up.start, across.end, up.end);
    }
    add_shades(paths, edges, limit);
    add_axes(x.ticks(false), y.ticks(true), down, false);
    add_breaches(row, x, down);
    if (const Arguments& worst = plot_of(row).worst; !worst.empty())
      add_ring(x.slot(worst[0]).middle(), y.slot(worst[1]).middle(), "", 9);
    add_axis_titles(argument_title("x", x), argument_title("y", y), down);
  }

  [[nodiscard]] std::string svg() const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" class="fpmath-plot" role="img" width="{0}" )"
        R"(height="{1}" viewBox="0 0 {0} {1}">)"
        "\n<title>Errors in ULPs</title>\n<style>{2}</style>\n"
        R"(<rect class="paper" width="{0}" height="{1}" rx="6"/>)"
        "\n{3}</svg>\n",
        picture_width, y_ + 4, picture_style, body_);
  }

 private:
  static std::string argument_title(std::string_view name, const PositionScale& scale) {
    return fmt::format("{}{}", name, scale.is_by_binade() ? ", by binade" : "");
  }

  /// The numbers of the rows, in an order that leaves a narrow band on top of a wide one.
  static std::vector<std::size_t> widest_first(PanelRows rows) {
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t i) { return rows[i]->max_ulp; });
    return order;
  }

  /// Starts the frame to the right of the upright axis's title and labels.
  void make_room_for(const std::vector<Tick>& upright) {
    double widest = 36;
    for (const Tick& tick : upright) widest = std::max(widest, label_width(tick.label));
    frame_ = {40 + widest, picture_width - 24};
  }

  void add_text(double x, double y, std::string_view attributes, std::string_view markup) {
    body_ +=
        fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, markup);
  }

  void add_paragraph(const std::string& text, std::string_view attributes, double indent = 0) {
    for (const std::string& line : wrapped_lines(text, 116))
      add_text(picture_margin + indent, y_ += 17, attributes, xml_text(line));
  }

  /// On the next line of text.
  void add_swatch(double x, std::string_view colour, double opacity) {
    body_ += fmt::format(
        R"(<rect class="area {}" fill-opacity="{:.2f}" x="{}" y="{}" width="11" height="11"/>)",
        colour, opacity, x, y_ + 7);
  }

  void add_heading(PanelRows rows, std::string_view what) {
    y_ += 9;
    for (const std::string& line :
         wrapped_lines(fmt::format("{}: {}", rows.front()->label(), what), 84))
      add_text(picture_margin, y_ += 19, R"(font-size="15" font-weight="600")", xml_text(line));
    y_ += 2;
    add_paragraph(panel_scope(rows), R"(class="dim")");
    for (const std::string& caution : panel_cautions(rows))
      add_paragraph(caution, R"(class="caution" font-weight="600")");
  }

  void add_axes(const std::vector<Tick>& across, const std::vector<Tick>& upright, Slot down,
                bool with_grid) {
    std::string marks;
    for (const auto& [pixel, label] : across) {
      marks += fmt::format("M{:.1f} {}V{}", pixel, down.end + 4, with_grid ? down.start : down.end);
      if (pixel + label_width(label) / 2 > picture_width) continue;
      add_text(pixel, down.end + 18, R"(class="dim" text-anchor="middle")", label);
    }
    for (const auto& [pixel, label] : upright) {
      marks += fmt::format("M{} {:.1f}H{}", frame_.start - 4, pixel,
                           with_grid ? frame_.end : frame_.start);
      add_text(frame_.start - 7, pixel + 4, R"(class="dim" text-anchor="end")", label);
    }
    body_ += fmt::format("<path class=\"line rule\" d=\"{0}M{1} {2}H{3}V{4}H{1}Z\"/>\n", marks,
                         frame_.start, down.start, frame_.end, down.end);
  }

  /// They end the panel.
  void add_axis_titles(const std::string& across, const std::string& upright, Slot down) {
    add_text(-down.middle(), picture_margin + 4,
             R"svg(class="dim" text-anchor="middle" transform="rotate(-90)")svg", upright);
    y_ = down.end + 20;
    for (const std::string& line : wrapped_lines(across, 100))
      add_text(frame_.middle(), y_ += 17, R"(text-anchor="middle")", xml_text(line));
    y_ += 8;
  }

  /// The part of the row's columns that lies strictly `within` two errors. The outline keeps a
  /// column in sight however thin or flat it is.
  void add_band(const Accuracy& row, const PositionScale& x, const ErrorScale& y,
                Extremes<double> within, std::string_view colour, double opacity) {
    std::vector<BandColumn> columns;
    for (const StoredColumn& column : plot_of(row).columns) {
      const double least = column.min_ulp.value;
      const double greatest = column.max_ulp.value;
      if (greatest <= within.least || (least >= within.greatest && std::isfinite(within.greatest)))
        continue;
      Slot across = x.slot(column.from[0]);
      if (x.has_bars()) {
        const double gap = 0.14 * (across.end - across.start);
        across = {across.start + gap, across.end - gap};
      }
      columns.push_back({across, y.pixel(std::min(greatest, within.greatest)),
                         y.pixel(std::max(least, within.least))});
    }
    if (columns.empty()) return;
    body_ += fmt::format("<path class=\"band {}\" fill-opacity=\"{}\" d=\"{}\"/>\n", colour,
                         opacity, band_outline(columns));
  }

  /// A lone band turns red beyond it. Several need their colours to be told apart.
  void add_limit(PanelRows rows, const PositionScale& x, const ErrorScale& y, double limit) {
    if (rows.size() == 1) {
      add_band(*rows.front(), x, y, {limit, infinite_error}, "over", 1);
      add_band(*rows.front(), x, y, {-infinite_error, -limit}, "over", 1);
    }
    body_ += fmt::format(
        R"(<path class="line over" stroke-dasharray="5 4" d="M{0} {1:.1f}H{2}M{0} {3:.1f}H{2}"/>)",
        frame_.start, y.pixel(limit), frame_.end, y.pixel(-limit));
    add_text(frame_.start + 5, y.pixel(-limit) + 11, R"(class="over" font-size="11")", "limit");
  }

  /// A red strip under the first arguments among which the limit breaks. It shows what no line can:
  /// a relative limit, or a small error on the wrong side.
  void add_breaches(const Accuracy& row, const PositionScale& x, Slot down) {
    if (!plot_of(row).by.empty()) return;
    for (const BreachInterval& interval : row.intervals_over_limit) {
      const Slot from = x.slot(interval.from);
      const Slot to = x.slot(interval.to);
      body_ += fmt::format("<path class=\"area over\" d=\"M{0:.1f} {1}H{2:.1f}v5H{0:.1f}Z\"/>\n",
                           std::min(from.start, to.start) - 1.5, down.end,
                           std::max(from.end, to.end) + 1.5);
    }
  }

  void add_ring(double x, double y, std::string_view colour, double radius) {
    body_ += fmt::format(
        R"(<circle class="line {}" stroke-width="1.6" cx="{:.1f}" cy="{:.1f}" r="{}"/>)", colour, x,
        y, radius);
  }

  /// The row is number `series` of `count`. A lone one has room for a label.
  void add_worst_of_curve(const Accuracy& row, std::size_t series, const PositionScale& x,
                          const ErrorScale& y, std::size_t count) {
    if (plot_of(row).worst.empty() || row.max_ulp == 0) return;
    const double across = x.slot(plot_of(row).worst.front()).middle();
    const auto column =
        std::ranges::find(plot_of(row).columns, across,
                          [&](const StoredColumn& one) { return x.slot(one.from[0]).middle(); });
    if (column == plot_of(row).columns.end()) return;
    const bool is_low = -column->min_ulp.value > column->max_ulp.value;
    const double down = y.pixel(is_low ? -row.max_ulp : row.max_ulp);
    add_ring(across, down, count == 1 ? "" : fmt::format("s{}", series), 5);
    if (count > 1) return;
    const bool on_left = across > frame_.end - 110;
    add_text(across + (on_left ? -14 : 14), down + (is_low ? 13 : -5),
             on_left ? R"(text-anchor="end")" : "",
             xml_text(largest_ulp_text(row, row.max_ulp, 4, row.wide_max_ulp)) + " ULP");
  }

  /// A map's cells, and their key on the next line of text.
  void add_shades(const std::vector<std::string>& paths, const std::vector<double>& edges,
                  double limit) {
    y_ += 4;
    double x = picture_margin;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const bool is_over = i == edges.size();
      if (is_over && paths[i].empty()) break;
      const double share = static_cast<double>(i + 1) / static_cast<double>(edges.size());
      const double opacity = is_over ? 1 : 0.12 + 0.88 * share * share;
      const std::string_view colour = is_over ? "over" : "s0";
      const std::string label =
          !is_over     ? fmt::format("≤ {:.3g}", limit != 0 ? std::min(edges[i], limit) : edges[i])
          : limit != 0 ? "over the limit"
                       : "infinite";
      add_swatch(x, colour, opacity);
      add_text(x + 15, y_ + 17, "", label);
      x += 22 + 6 * static_cast<double>(label.size());
      body_ += fmt::format("<path class=\"area {}\" fill-opacity=\"{:.2f}\" d=\"{}\"/>\n", colour,
                           opacity, paths[i]);
    }
    add_text(x + 4, y_ + 17, R"(class="dim")", "blank: no input");
  }

  std::string body_;
  /// The left and right of the panel in hand.
  Slot frame_{};
  /// The bottom of what has been drawn.
  double y_ = 0;
};

bool share_axes(const Accuracy& one, const Accuracy& other) {
  return one.label() == other.label() && plot_of(one).by == plot_of(other).by &&
         plot_of(one).axes == plot_of(other).axes;
}

double largest_finite_error(PanelRows rows) {
  double largest = 0;
  for (const Accuracy* row : rows) {
    for (const StoredColumn& column : plot_of(*row).columns) {
      if (std::isfinite(error_size(column))) largest = std::max(largest, error_size(column));
    }
  }
  return largest;
}

}  // namespace

std::string plot_svg(std::span<const Accuracy> rows) {
  std::vector<std::vector<const Accuracy*>> groups;
  for (const Accuracy& row : rows) {
    if (!row.plot) continue;
    const auto own = std::ranges::find_if(
        groups, [&](const auto& group) { return share_axes(row, *group.front()); });
    (own != groups.end() ? *own : groups.emplace_back()).push_back(&row);
  }
  Picture picture;
  for (const PanelRows group : groups) {
    if (plot_of(*group.front()).axes.size() > 1) {
      const double largest = largest_finite_error(group);
      for (const Accuracy* row : group) picture.add_map(*row, largest);
      continue;
    }
    const std::size_t panels = (group.size() + most_series - 1) / most_series;
    const std::size_t each = (group.size() + panels - 1) / panels;
    for (std::size_t first = 0; first < group.size(); first += each)
      picture.add_curves(group.subspan(first, std::min(each, group.size() - first)));
  }
  return picture.svg();
}

}  // namespace fpmath::report
