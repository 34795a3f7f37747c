// What all charts share.

const palette = ["#3b76e0", "#e8833a", "#2f9e63", "#d64545", "#8d62d9", "#1aa3b5", "#c2539b", "#8a8f2a"];
const [blue, orange, , red, violet] = palette;

if (window.Chart) {
  const style = getComputedStyle(document.body);
  Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, locale: "en-US",
    color: style.getPropertyValue("--faint"), borderColor: style.getPropertyValue("--line")});
  Chart.defaults.font.family = style.fontFamily;
  Chart.defaults.plugins.legend.display = false;
}

function chart(title, size, config) {
  if (!window.Chart) return box("", element("h4", {}, title), faint("This fpmath was built without Chart.js."));
  const canvas = element("canvas", {role: "img", ariaLabel: title});
  // A chart measures its place, so it waits until the caller has put it on the page.
  queueMicrotask(() => canvas.isConnected && new Chart(canvas, config));
  return box("", element("h4", {}, title), box(`chart ${size}`, canvas));
}

/** `entries` are pairs of a colour and its meaning. */
function colourKey(entries) {
  return box("key", entries.filter(Boolean).map(([colour, text]) =>
    element("span", {}, element("i", {style: `background: ${colour}`}), text)));
}

/** The number in an error's text, such as "≥1.5", "0.5+2^-30" or "inf". */
const sizeOf = (text) => (text === "inf" ? Infinity : parseFloat(text.replace("≥", "")) || 0);
const axis = (text, more) => ({title: {display: true, text}, ...more});
const compact = (x) =>
  (x >= 1e4 || (x > 0 && x < 1e-3) ? x.toExponential(0).replace("+", "") : `${+x.toPrecision(3)}`);

/** A logarithmic axis with ticks at powers of ten only. */
function decades(text, min, max) {
  const [low, high] = [Math.ceil(Math.log10(min)), Math.ceil(Math.log10(max))];
  const step = Math.ceil(Math.max(high - low, 1) / 4);
  const ticks = [];
  for (let power = low; power <= high; power += step) ticks.push({value: 10 ** power});
  return axis(text, {type: "logarithmic", min, max: 10 ** high, ticks: {callback: compact},
                     afterBuildTicks: (scale) => (scale.ticks = [...ticks])});
}

/** An axis for errors. Those off its scale are drawn at its `max`. */
function errorAxis(errors) {
  const top = Math.min(errors.filter(Number.isFinite).reduce((a, b) => Math.max(a, b), 0.5), 1e6);
  if (top > 16) return decades("ULP", 0.1, top);
  const step = 2 ** Math.ceil(Math.log2(top / 5));
  return axis("ULP", {min: 0, max: step * (Math.floor(top / step) + 1), ticks: {stepSize: step, callback: compact}});
}
