"""use_page.py CHROMIUM: uses the pages that report_page.test has made, as a reader would."""

import sys

from browser import Browser

OPENED = "#accuracy h3"
WORST = "#accuracy .worst .command code"
PICKED = ".picked .command code"
CELL = "#accuracy [aria-pressed=true]"


def expect(found: object, wanted: object) -> None:
    assert found == wanted, f"found {found!r}, not {wanted!r}"


def has(text: str, *parts: str) -> None:
    for part in parts:
        assert part in text, f"{part!r} is not in {text!r}"


def chart(page: Browser, selector: str, body: str) -> list:
    return page.on(f"{selector} canvas", f"((chart) => {body})(Chart.getChart(it))")


def names(page: Browser) -> list[str]:
    """Those of the lines of the accuracy grid."""
    return page.run("[...document.querySelectorAll('#accuracy tbody th')].map((it) => it.firstChild.textContent)")


def focused(page: Browser, body: str) -> object:
    return page.run(f"((it) => {body})(document.activeElement)")


def go_to(page: Browser, address: str) -> None:
    """Shows large.html at that address. It is loaded only if it is not there, which takes longer."""
    if not page.run("location.pathname.endsWith('large.html') && innerWidth == 1300"):
        page.open("large.html")
    page.run(f"location.hash = '{address}'")
    page.settle()


def failures_come_first(page: Browser) -> None:
    page.open("audits.html")
    expect(page.texts("h2")[0], "Failures (1)")
    has(page.text("#failures"), "cosf16 in ./halves.so, range all (also core, finite), upward", "limit of 2 ULP")
    expect(page.text(OPENED), "cosf16 in ./halves.so")
    has(page.text("#accuracy .verdict"), "✗ Fails: over the limit. The limit is 2 ULP")
    expect(page.texts("[name=mode] option"), ["all (1 ✗)", "to nearest", "upward (1 ✗)"])
    expect(page.texts("#accuracy tbody th")[0], "cosf16 upward, limit 2 ULP")

    page.open("audits.html", "#function=exp&mode=to+nearest&find=e")
    expect(page.text("#accuracy .verdict"), "No limit was set")
    has(page.text("#accuracy .detail"), "not a proof", "Not checked: any limit")
    has(page.on("#accuracy .plot svg", "it.textContent"), "exp: error in ULPs", "Sampled:")
    page.click("#failures a")
    has(page.text(WORST), "cosf16 --lib ./halves.so --rounding up -- 0x1.8p+1")
    page.fill("mode", "to nearest")
    expect(page.text("#accuracy .verdict"), "✓ Within the limit of 2 ULP")
    has(page.text("#accuracy .detail"), "proved for all 65,536 inputs", "mean error")
    expect(page.texts("#accuracy tbody th small"), ["limit 2 ULP"] * 3 + ["no limit"])


def the_choice_is_kept(page: Browser) -> None:
    page.open("audits.html")
    page.click("#accuracy tbody tr:nth-child(4) button")
    for key, value in ("mode", "to nearest"), ("range", "core"), ("mode", "upward"), ("find", "f16"):
        page.fill(key, value)
        expect(page.text(OPENED), "sinf16 in ./halves.so")
    before = page.text("#accuracy")
    page.open("audits.html", page.run("location.hash"))
    expect(page.text("#accuracy"), before)
    expect(page.on("[name=find]", "it.value"), "f16")

    page.open("audits.html", "#function=exp&mode=upward")
    expect(page.text("#accuracy .detail"),
           "exp in glibc It has no result that fits the menus. Choose mode “to nearest”")
    page.open("audits.html", "#function=nothing&mode=sideways&binade=-1&section=%3C")
    expect(page.text(OPENED), "cosf16 in ./halves.so")


def copy_gives_what_is_shown(page: Browser) -> None:
    page.open("audits.html")
    page.fill("find", "sqrt")
    expect(names(page), ["sqrtf16"] * 2)
    page.run("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    page.click("#accuracy .worst .copy")
    has(page.run("copied"), "fpmath explain sqrtf16 ", "--rounding up")
    expect(page.run("copied"), page.text(WORST))
    page.fill("find", "nothing")
    expect(page.texts("#accuracy .copy"), [])
    page.fill("find", "")
    expect(page.text(OPENED), "sqrtf16 in ./halves.so")


def binades_can_be_reached(page: Browser) -> None:
    page.open("audits.html")
    has(page.text(".picked"), "2 to 4: 2028 ULP, over the limit; 1 of 1,024 misrounded")
    # The first bar is that of -inf, whose error is 0. The click is far above it.
    left, top = chart(page, ".binades", "[chart.chartArea.left, chart.chartArea.top]")
    page.click(".binades canvas", x=left + 2, y=top + 5)
    has(page.text(PICKED), "--rounding up -- -inf")
    page.on(".binades input", "it.focus()")
    page.press("ArrowRight")
    has(page.text(".picked"), "−2¹⁶ to −2¹⁵:")
    before = page.text(".picked")
    page.open("audits.html", page.run("location.hash"))
    expect(page.text(".picked"), before)
    page.on(".binades summary", "it.focus()")
    page.press("Enter")
    expect(len(page.texts(".binades tbody tr")), 64)
    has(page.text(".binades tbody"), "2 to 4 2028 1 1,024 cosf16(0x1.8p+1)")


def the_grid_takes_keys(page: Browser) -> None:
    page.open("audits.html")
    page.on("[name=sort]", "it.focus()")
    page.press("Tab")
    page.press("ArrowDown")
    expect(page.text(OPENED), "sqrtf16 in ./halves.so")
    expect(page.run("document.activeElement.ariaPressed"), "true")


def it_fits_a_phone(page: Browser) -> None:
    for width in 390, 1300:
        for address in "", "#function=exp&mode=to+nearest":
            page.open("audits.html", address, width)
            ticks = chart(page, ".binades", """chart.scales.x.ticks.map(({label, value}) =>
              [label, chart.scales.x.getPixelForValue(value), chart.ctx.measureText(label).width / 2])""")
            assert {"−1", "0", "1"} <= {label for label, _, _ in ticks}, ticks
            assert all(a[1] + a[2] < b[1] - b[2] for a, b in zip(ticks, ticks[1:])), ticks
    for name in "audits.html", "mixed.html", "many.html":
        page.open(name, width=390)
        expect(page.run("document.documentElement.scrollWidth"), 390)


def directed_results_are_correct(page: Browser) -> None:
    bars = "chart.data.labels.map((label, i) => [label, chart.data.datasets[0].data[i]]).filter(([, count]) => count)"
    page.open("audits.html", "#function=sqrtf16&mode=upward")
    expect(chart(page, ".histogram", bars), [["correct", 65536]])
    page.open("audits.html", "#function=cosf16&mode=upward")
    expect(chart(page, ".histogram", bars), [["correct", 65535], ["> 64", 1]])


def the_other_sections_explain_themselves(page: Browser) -> None:
    page.open("mixed.html")
    expect(page.run("[...document.querySelectorAll('section')].map((one) => one.id)"),
           ["failures", "accuracy", "conformance", "speed", "stencil", "benchmarks", "sources"])
    has(page.text("#conformance .detail"),
        "required by C (4 calls; to nearest): errno is 0, not ERANGE. Example: expf(0x1.62e43p+6) = inf, to nearest",
        "left open by C (44 calls; upward, downward, toward zero)", "expf(0x1.62e43p+6) = inf, upward")
    has(page.text("#speed"), "Timed, but not in the chart: glibc (not audited in this mode)", "✗ 2.57")
    has(page.text("#stencil"), "ftz flushes results", "130 us")
    has(page.text("#benchmarks"), "standard deviation", "6.16 ns")
    expect(page.run("Object.values(Chart.instances).filter((one) => one.width > 100).length"), 5)
    has(page.text("#accuracy thead"), "</script><img src=x>")
    expect(page.run("document.images.length"), 0)


def many_functions_come_in_portions(page: Browser) -> None:
    page.open("many.html")
    expect((len(names(page)), names(page)[0]), (100, "f499"))
    page.click("#accuracy .more")
    expect(len(page.texts("#accuracy tbody th")), 500)
    page.open("many.html", "#function=f400&library=b")
    expect(page.on("#accuracy [aria-pressed=true]", "it.closest('tr').firstChild.textContent"), "f400")
    page.fill("find", "f33")
    expect(page.text(OPENED), "f33 in b")


def a_format_keeps_the_function(page: Browser) -> None:
    go_to(page, "#function=expf&library=musl&mode=to+nearest")
    for form, opened in ("binary64", "exp in musl"), ("binary32", "expf in musl"):
        page.fill("format", form)
        expect(page.text(OPENED), opened)
        assert page.sees(CELL)


def a_binade_stays_with_its_result(page: Browser) -> None:
    go_to(page, "#function=expf&library=glibc&mode=to+nearest")
    worst = page.text(".picked p").partition(":")[0]
    for key, value in ("mode", "upward"), ("find", "expm1"), ("mode", "to nearest"), ("format", "binary64"):
        page.on(".binades input", "it.focus()")
        page.press("Home")
        assert not page.text(".picked p").startswith(worst)
        page.fill(key, value)
        expect(page.text(".picked p").partition(":")[0], worst)


def a_link_shows_its_cell(page: Browser) -> None:
    go_to(page, "#section=sources")
    page.click("#accuracy tbody tr:nth-child(90) button")
    opened, address = page.text("#accuracy .detail"), page.run("location.hash")
    page.open("large.html", address, 390, 600)
    assert page.sees(CELL)
    expect(page.text("#accuracy .detail"), opened)
    page.click("#conformance tbody tr:last-child td:last-child button")
    page.open("large.html", page.run("location.hash"))
    assert page.sees("#conformance [aria-pressed=true]")


def released_links_still_work(page: Browser) -> None:
    # Without a mode, they meant that of the first failure.
    page.open("large.html", "#function=expf&library=.%2Fkernels.so&over=all", 390)
    has(page.text("#accuracy .detail"), "expf in ./kernels.so", "upward")
    assert page.sees(CELL)
    page.open("large.html", "#section=accuracy&function=expm1&library=glibc&mode=to+nearest&over=all&find=exp&binade=0")
    has(page.text("#accuracy .detail"), "expm1 in glibc", "Worst: expm1(-inf)")


def back_returns_to_the_failures(page: Browser) -> None:
    go_to(page, "#section=sources")
    page.click("#failures li:last-child a")
    assert page.sees(CELL)
    page.run("new Promise((done) => (addEventListener('hashchange', () => done()), history.back()))")
    page.settle()
    assert page.sees("#failures li:last-child a")


def errors_sort_and_filter(page: Browser) -> None:
    go_to(page, "#function=g99&format=binary64&mode=to+nearest")
    page.fill("sort", "error")
    expect(names(page)[:3], ["g120", "g110", "sin"])
    assert page.sees("#accuracy tbody th")
    page.click("#accuracy thead th:nth-child(2)")
    expect((names(page)[0], page.on("[name=sort]", "it.value")), ("g110", "error in glibc"))
    page.fill("show", "over 1")
    expect((names(page), page.text(OPENED)), (["g110", "g120"], "g110 in glibc"))
    page.fill("show", "")
    page.fill("sort", "name")
    expect(names(page)[:6], ["cexp", "exp", "expm1", "g0", "g1", "g2"])


def a_search_prefers_the_name(page: Browser) -> None:
    go_to(page, "#function=expm1f&library=musl&mode=to+nearest")
    page.fill("find", "exp")
    expect(page.text(OPENED), "exp in musl")
    expect(names(page), ["exp", "expf", "expm1f", "expm1", "cexpf", "cexp"])
    page.fill("benchmark", "exp sleef")
    expect([name.split("/")[2] for name in page.texts("#benchmarks td:first-child")], ["exp", "expm1", "cexp"])


def nothing_is_hidden_at_first(page: Browser) -> None:
    go_to(page, "")
    page.fill("find", "g120")
    expect(names(page), ["g120", "g120f", "g120f"])
    page.fill("find", "")
    has(page.text("#accuracy .caption"), "260 functions in 6 libraries")


def a_search_says_where_the_result_is(page: Browser) -> None:
    go_to(page, "#mode=upward&format=binary32&find=exp")
    has(page.text("#accuracy"), "The menus hide exp. Choose format “binary64” and mode “to nearest”")
    page.click("#accuracy .notice button")
    expect((page.text(OPENED), focused(page, "it.ariaPressed")), ("exp in musl", "true"))
    page.fill("find", "c3")
    page.click("#accuracy .notice a")
    expect(page.text("#conformance h3"), "c3 in lib9")


def keys_reach_every_cell(page: Browser) -> None:
    go_to(page, "#section=conformance")
    page.on("#conformance [aria-pressed=true]", "it.focus()")
    reached = {page.text("#conformance h3")}
    for key in ["ArrowRight", "ArrowRight", "ArrowDown"] * 5:
        page.press(key)
        reached.add(page.text("#conformance h3"))
        assert page.sees(":focus")
    expect(len(reached), 15)
    # The last line is not yet drawn.
    page.on(CELL, "it.focus()")
    page.press("End")
    expect(page.text(OPENED), "g125 in musl")
    assert page.sees(":focus")


def more_keeps_the_focus(page: Browser) -> None:
    page.open("large.html")
    for section, item, first_new in ("failures", "li", 4), ("accuracy", "tr", 100), ("benchmarks", "tr", 100):
        page.on(f"#{section} .more", "it.focus()")
        page.press("Enter")
        place = f"[...document.querySelectorAll('#{section} :is(ul, tbody) > {item}')].indexOf(it.closest('{item}'))"
        expect(focused(page, place), first_new)


def details_are_beside_the_grid(page: Browser) -> None:
    page.open("large.html", width=1280)
    for section in "#accuracy", "#conformance":
        grid, pane = (page.on(f"{section} {part}", "it.getBoundingClientRect().toJSON()")
                      for part in (".scroll", ".detail"))
        assert grid["right"] < pane["left"] and pane["top"] <= grid["top"] and pane["width"] >= 400, (grid, pane)


def a_phone_shows_every_column(page: Browser) -> None:
    page.open("large.html", "#section=benchmarks", 390)
    assert page.sees("#benchmarks td:nth-child(2)")
    for width in 390, 768:
        page.resize(width)
        page.settle()
        expect(page.run("document.documentElement.scrollWidth"), width)
        expect(page.run("""[...document.querySelectorAll(".scroll:has(.list)")]
          .filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.closest("section").id)"""), [])


def the_worst_failure_is_first(page: Browser) -> None:
    go_to(page, "")
    expect(page.texts("#failures a")[:4], ["g100f in musl", "g5f in glibc", "g4f in glibc", "g3f in glibc"])
    expect((names(page)[:3], page.text(OPENED)), (["g100f", "g5f", "g4f"], "g100f in musl"))


def menus_count_what_they_would_list(page: Browser) -> None:
    go_to(page, "#mode=upward")
    expect(page.texts("[name=format] option"), ["all (8 ✗)", "binary32 (8 ✗)", "binary64 (none)"])
    page.fill("find", "sin")
    expect(page.texts("[name=mode] option"), ["all (1 ✗)", "to nearest", "upward (1 ✗)"])
    page.fill("mode", "to nearest")
    expect(page.texts("[name=format] option"), ["all", "binary32", "binary64"])


TESTS = [failures_come_first, the_choice_is_kept, copy_gives_what_is_shown, binades_can_be_reached,
         the_grid_takes_keys, it_fits_a_phone, directed_results_are_correct, the_other_sections_explain_themselves,
         many_functions_come_in_portions, a_format_keeps_the_function, a_binade_stays_with_its_result,
         a_link_shows_its_cell, released_links_still_work, back_returns_to_the_failures, errors_sort_and_filter,
         a_search_prefers_the_name, nothing_is_hidden_at_first, a_search_says_where_the_result_is,
         keys_reach_every_cell, more_keeps_the_focus, the_worst_failure_is_first, menus_count_what_they_would_list,
         details_are_beside_the_grid, a_phone_shows_every_column]

if __name__ == "__main__":
    with Browser(sys.argv[1]) as browser:
        for test in TESTS:
            test(browser)
