// All that the reader chooses is kept in the address, as "#key=value&...", and drawn from there.

const watchers = [];
let state = new URLSearchParams(location.hash.slice(1));

const stateOf = (key) => state.get(key) ?? "";
const addressOf = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

/** The value of `key` if it is one of `values`, and else `fallback`. */
const choiceOf = (key, values, fallback = values[0]) => (values.includes(state.get(key)) ? state.get(key) : fallback);

/** Calls `draw` now, and whenever one of `keys` has changed. */
function watch(keys, draw) {
  let last;
  const check = () => {
    const now = JSON.stringify(keys.map(stateOf));
    if (now !== last) draw();
    last = now;
  };
  watchers.push(check);
  check();
}

/** Records a choice, and the `section` in which it was made: a link to the new address opens there. */
function setState(section, changes) {
  const address = addressOf({...Object.fromEntries(state), section, ...changes});
  state = new URLSearchParams(address.slice(1));
  for (const check of watchers) check();
  history.replaceState(history.state, "", address);
}

/** Goes to the section that the address names, and sends it the event "show". */
function showSection() {
  // Links from earlier releases may name a result and no section.
  const implied = stateOf("function") || stateOf("binade") ? "accuracy" : stateOf("conform") && "conformance";
  const target = [...document.querySelectorAll("section")].find((one) => one.id === (stateOf("section") || implied));
  target?.scrollIntoView();
  target?.focus({preventScroll: true});
  target?.dispatchEvent(new Event("show"));
  history.replaceState("visited", "");
}

addEventListener("hashchange", () => {
  state = new URLSearchParams(location.hash.slice(1));
  for (const check of watchers) check();
  // After Back or Forward, the browser itself returns to where the reader was.
  if (history.state !== "visited") showSection();
});

/** A menu for `key`, which gives `change` the new state. Its `offer` gives it values, and `textOf` their words. */
function menu(key, title, change) {
  const select = element("select", {name: key, onchange: () => change({[key]: select.value})});
  const offer = (values, chosen, textOf = (value) => value) =>
    select.replaceChildren(...values.map((value) => new Option(textOf(value), value, false, value === chosen)));
  return {node: element("label", {}, element("span", {}, title), select), offer};
}

function searchField(key, placeholder, change) {
  const field = element("input", {type: "search", name: key, placeholder, ariaLabel: placeholder,
                                  autocapitalize: "off", spellcheck: false});
  field.oninput = () => change({[key]: field.value});
  watch([key], () => (field.value = stateOf(key)));
  return field;
}
