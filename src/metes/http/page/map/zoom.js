// The passage from one picture to the next. The browser's compositor moves two finished
// pictures, so nothing is drawn while they move.

const TIMING = { duration: 280, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
/** Beyond this a picture is only a blur. */
const MOST_SCALE = 12;
const wantsStillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Zoom {
  #picture;
  #ghost;

  constructor(picture, ghost) {
    this.#picture = picture;
    this.#ghost = ghost;
  }

  /** Call `paint`, and move from the scene `before` to the scene `after`. */
  pass(before, after, paint) {
    const [from, to] = [before.cells[0], after.cells[0]];
    const inner = before.byKey.get(to.node.path);
    const outer = after.byKey.get(from.node.path);
    if (wantsStillness.matches || !this.#picture.width || !this.#picture.height) return paint();
    this.#ghost.width = this.#picture.width;
    this.#ghost.height = this.#picture.height;
    this.#ghost.getContext("2d").drawImage(this.#picture, 0, 0);
    paint();
    let [arrival, departure] = ["none", "none"];
    if (inner) [arrival, departure] = [shrunkTo(inner, from), grownFrom(inner, from)];
    else if (outer) [arrival, departure] = [grownFrom(outer, to), shrunkTo(outer, to)];
    this.#picture.animate({ transform: [arrival, "none"] }, TIMING);
    this.#ghost.animate({ transform: ["none", departure], opacity: [1, 0] }, TIMING);
  }
}

/** The transform that puts a whole picture where `cell` is. */
function shrunkTo(cell, whole) {
  const [across, down] = [cell.width / whole.width, cell.height / whole.height];
  return `translate(${(100 * cell.x) / whole.width}%, ${(100 * cell.y) / whole.height}%)
    scale(${across}, ${down})`;
}

/** The transform that makes `cell` fill the view. */
function grownFrom(cell, whole) {
  const across = Math.min(whole.width / cell.width, MOST_SCALE);
  const down = Math.min(whole.height / cell.height, MOST_SCALE);
  return `translate(${(-100 * across * cell.x) / whole.width}%,
    ${(-100 * down * cell.y) / whole.height}%) scale(${across}, ${down})`;
}
