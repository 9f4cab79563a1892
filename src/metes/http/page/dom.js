// Building elements. Strings only ever become text nodes, so no name or source is read as markup.

export const byId = (id) => document.getElementById(id);

/** An element. `on…` attributes are listeners; false, null and undefined are left out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity).filter(isPresent)) {
    element.append(child instanceof Node ? child : revealed(String(child)));
  }
  return element;
}

/** Give `box` this content, unless it has it already. The keyboard keeps its place. */
export function refill(box, ...content) {
  const fresh = [...h("div", {}, content).childNodes];
  const old = box.childNodes;
  if (fresh.length === old.length && fresh.every((node, i) => node.isEqualNode(old[i]))) return;
  const focused = box.contains(document.activeElement) ? document.activeElement : null;
  box.replaceChildren(...fresh);
  if (!focused || focused === box) return;
  const twin = [...box.querySelectorAll(focused.tagName)].find(
    (one) => keyOf(one) === keyOf(focused),
  );
  (twin ?? box.closest("[tabindex]"))?.focus({ preventScroll: true });
}

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const isPresent = (value) => value !== false && value !== null && value !== undefined;

const keyOf = (element) =>
  element.dataset.key ?? element.getAttribute("href") ?? element.textContent;

/** These characters reorder the text around them, which could hide what a patch does. */
const revealed = (text) =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (c) => `‹U+${c.charCodeAt(0).toString(16)}›`);
