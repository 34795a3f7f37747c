"""use_page.py CHROMIUM: uses the pages that report_page.test has made, as a reader would."""

import sys

from browser import Browser

OPENED = "#accuracy h3"
WORST = "#accuracy .worst .command code"
PICKED = ".picked .command code"


def expect(found: object, wanted: object) -> None:
    assert found == wanted, f"found {found!r}, not {wanted!r}"


def has(text: str, *parts: str) -> None:
    for part in parts:
        assert part in text, f"{part!r} is not in {text!r}"


def chart(page: Browser, selector: str, body: str) -> list:
    return page.on(f"{selector} canvas", f"((chart) => {body})(Chart.getChart(it))")


def failures_come_first(page: Browser) -> None:
    page.open("audits.html")
    expect(page.texts("h2")[0], "Failures (1)")
    has(page.text("#failures"), "cosf16 in ./halves.so, range all (also core, finite), upward", "limit of 2 ULP")
    expect(page.text(OPENED), "cosf16 in ./halves.so")
    has(page.text("#accuracy .verdict"), "✗ Fails: over the limit. The limit is 2 ULP")
    expect(page.texts("[name=mode] option"), ["to nearest", "upward (1 ✗)"])
    expect(page.texts("#accuracy tbody th")[0], "cosf16")

    page.open("audits.html", "#function=exp&mode=to+nearest&find=e")
    expect(page.text("#accuracy .verdict"), "No limit was set")
    has(page.text("#accuracy .detail"), "not a proof", "Not checked: any limit")
    has(page.on("#accuracy .plot svg", "it.textContent"), "exp: error in ULPs", "Sampled:")
    page.click("#failures a")
    has(page.text(WORST), "cosf16 --lib ./halves.so --rounding up -- 0x1.8p+1")
    page.fill("mode", "to nearest")
    expect(page.text("#accuracy .verdict"), "✓ Within the limit of 2 ULP")
    has(page.text("#accuracy .detail"), "proved for all 65,536 inputs", "mean error")
    expect(page.texts("#accuracy .extra"), ["2 ULP", "2 ULP", "2 ULP", "none"])


def the_choice_is_kept(page: Browser) -> None:
    page.open("audits.html")
    page.click("#accuracy tbody tr:last-child button")
    for key, value in ("mode", "to nearest"), ("range", "core"), ("mode", "upward"), ("find", "f16"):
        page.fill(key, value)
        expect(page.text(OPENED), "sinf16 in ./halves.so")
    before = page.text("#accuracy")
    page.open("audits.html", page.run("location.hash"))
    expect(page.text("#accuracy"), before)
    expect(page.on("[name=find]", "it.value"), "f16")

    page.open("audits.html", "#function=exp&mode=upward")
    expect(page.text("#accuracy .detail"), "exp in glibc It has no result for this range and mode.")
    page.open("audits.html", "#function=nothing&mode=sideways&binade=-1&section=%3C")
    expect(page.text(OPENED), "sqrtf16 in ./halves.so")


def copy_gives_what_is_shown(page: Browser) -> None:
    page.open("audits.html")
    page.fill("find", "sqrt")
    expect(page.texts("#accuracy tbody th"), ["sqrtf16"])
    page.run("navigator.clipboard.writeText = async (text) => (window.copied = text)")
    page.click("#accuracy .worst .copy")
    has(page.run("copied"), "fpmath explain sqrtf16 ", "--rounding up")
    expect(page.run("copied"), page.text(WORST))
    page.fill("find", "nothing")
    expect(page.texts("#accuracy .copy"), [])
    page.fill("find", "")
    expect(page.text(OPENED), "cosf16 in ./halves.so")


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
    page.on("[name=mode]", "it.focus()")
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
    names = page.texts("#accuracy tbody th")
    expect((len(names), names[0]), (100, "f499"))
    page.click("#accuracy .more")
    expect(len(page.texts("#accuracy tbody th")), 500)
    page.open("many.html", "#function=f400&library=b")
    expect(page.on("#accuracy [aria-pressed=true]", "it.closest('tr').firstChild.textContent"), "f400")
    page.fill("find", "f33")
    expect(page.text(OPENED), "f33 in b")


with Browser(sys.argv[1]) as browser:
    for test in (failures_come_first, the_choice_is_kept, copy_gives_what_is_shown, binades_can_be_reached,
                 the_grid_takes_keys, it_fits_a_phone, directed_results_are_correct,
                 the_other_sections_explain_themselves, many_functions_come_in_portions):
        test(browser)
