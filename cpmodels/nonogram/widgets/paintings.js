// Recent paintings, kept in the browser's local storage so that they outlive the kernel.
// Each has a key of its own, so no editor or tab writes over the work of another.
// `paintings.py` describes what is stored.

const KEY_PREFIX = "cpmodels.painting.1."; // the number is the version of the format
const MAX_PAINTINGS = 100; // at 150 cells a side, they fill half of the 5 MB that browsers allow
const PAINTINGS_CHANGED = "cpmodels-paintings-changed"; // "storage" only fires in other tabs

// The stored paintings, newest first.
function storedPaintings() {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(KEY_PREFIX))
      .map((key) => ({ id: key.slice(KEY_PREFIX.length), ...JSON.parse(localStorage[key]) }))
      .sort((one, other) => other.time - one.time);
  } catch {
    return []; // the user has turned storage off
  }
}

// Remove what is past the limit. Opening a painting stores a copy, so copies go before the oldest.
function makeRoom(currentId) {
  const [seen, distinct, copies] = [new Set(), [], []];
  for (const { id, painting } of storedPaintings()) {
    if (id === currentId) continue;
    const json = JSON.stringify(painting);
    (seen.has(json) ? copies : distinct).push(id);
    seen.add(json);
  }
  const spare = [...distinct, ...copies].slice(MAX_PAINTINGS - 1);
  for (const id of spare) localStorage.removeItem(KEY_PREFIX + id);
}

// Returns whether the browser took the painting. It refuses if storage is full or turned off.
function storePainting(id, painting) {
  try {
    localStorage.setItem(KEY_PREFIX + id, JSON.stringify({ time: Date.now(), painting }));
  } catch {
    return false;
  }
  makeRoom(id);
  dispatchEvent(new Event(PAINTINGS_CHANGED));
  return true;
}

// A button that shows a stored painting at one pixel a cell, with its title, size and time.
function paintingButton({ time, painting: { rows, palette, details } }) {
  const cells = rows.map((row) => [...row]);
  const [width, height] = [cells[0].length, cells.length];
  const canvas = element("canvas", { width, height });
  const pen = canvas.getContext("2d");
  const rgbOf = new Map(palette.map(({ char, rgb }) => [char, rgb]));
  for (const [y, row] of cells.entries()) {
    for (const [x, char] of row.entries()) {
      pen.fillStyle = rgbOf.get(char);
      pen.fillRect(x, y, 1, 1);
    }
  }
  const format = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
  const name = `${details.title} ${width}×${height}`.trim();
  const labels = [name, new Date(time).toLocaleString([], format)];
  const button = element("button", { title: `Open ${name}` });
  button.append(canvas, ...labels.map((textContent) => element("span", { textContent })));
  return button;
}

// The list beside the grid. `open` is called with the painting that the user chooses.
class RecentPaintings {
  buttons = new Map(); // by the painting's JSON, so that equal paintings are listed once

  constructor(box, open) {
    this.box = box;
    this.open = open;
  }

  // List every stored painting but the one in the grid.
  show(currentId) {
    const buttons = new Map();
    for (const stored of storedPaintings()) {
      const json = JSON.stringify(stored.painting);
      if (stored.id === currentId || buttons.has(json)) continue;
      const button = this.buttons.get(json) ?? paintingButton(stored);
      button.onclick = () => this.open(stored.painting);
      buttons.set(json, button);
    }
    this.buttons = buttons;
    this.box.hidden = buttons.size === 0;
    const list = this.box.querySelector("div");
    const wanted = [...buttons.values()];
    // Replacing a button by itself would lose the focus, or a click that is under way.
    const isSame = (button, index) => button === list.children[index];
    if (wanted.length !== list.children.length || !wanted.every(isSame)) {
      list.replaceChildren(...wanted);
    }
  }
}
