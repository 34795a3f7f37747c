// The parts that every section is made of. Text enters the page only as text nodes.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const box = (className, ...children) => element("div", {className}, children);
const paragraph = (...children) => element("p", {}, children);
const faint = (...children) => element("p", {className: "faint"}, children);
const code = (text) => element("code", {}, text);
const numbers = new Intl.NumberFormat("en-US");
const commas = (count) => numbers.format(count);
const unique = (values) => [...new Set(values)];
const contains = (text, part) => text.toLowerCase().includes(part.trim().toLowerCase());

/** Replaces the children of `parent`, and frees the charts among them. */
function refill(parent, ...children) {
  for (const canvas of parent.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

function section(id, title, ...children) {
  const link = element("a", {href: `#section=${id}`}, title);
  link.onclick = (event) => {
    event.preventDefault();
    setState({section: id});
    showSection();
  };
  document.querySelector("nav").append(link);
  document.querySelector("main").append(element("section", {id, tabIndex: -1}, element("h2", {}, title), children));
}

/** Appends the first `count` items to `parent`, and returns the button that adds more. */
function inPortions(parent, items, count, draw) {
  let shown = 0;
  const more = element("button", {className: "more"});
  const add = (portion) => {
    parent.append(...items.slice(shown, shown + portion).map(draw));
    shown = Math.min(shown + portion, items.length);
    more.textContent = `Show more (${commas(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  };
  more.onclick = () => add(500);
  add(count);
  return more;
}

/** A table with a line for each item, whose cells `cellsOf` gives. */
function list(titles, items, cellsOf = (item) => item) {
  const line = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody");
  const more = inPortions(body, items, 100, (item) => line("td", cellsOf(item)));
  return box("scroll", element("table", {className: "list"}, element("thead", {}, line("th", titles)), body), more);
}

/** Its content is made when it is first opened. */
function fold(summary, draw) {
  const details = element("details", {}, element("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(draw()), {once: true});
  return details;
}

function command(text) {
  if (!text) return "";
  const words = code(text);
  const copy = element("button", {className: "copy"}, "Copy");
  copy.onclick = () => {
    // The selection is left for the reader to copy, where the browser keeps the clipboard shut.
    getSelection().selectAllChildren(words);
    navigator.clipboard?.writeText(text).then(() => (copy.textContent = "Copied"), () => {});
  };
  return box("command", words, copy);
}

function remark({weight, text, call, again}) {
  return box(`remark ${weight}`, paragraph(text, call && [". Example: ", code(call)]), command(again));
}
