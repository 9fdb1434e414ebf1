// The editor's page. The kernel owns the picture, but painting never waits for it: a stroke is
// drawn at once over the kernel's last picture, and stays there until the kernel has taken it in.
// While any stroke is waiting, the kernel's verdict is about an older picture and is hidden.

const EMPTY = 0;
const LARGEST_CELL = 22;
const SMALLEST_CELL = 8;
const USUAL_SIDE = 620;
const AMBIGUOUS = "#e8440a";
const REPAIRED = "#1a9e4b";
const CHECKING = { status: "checking", sentence: "Checking…", ambiguous: [], repaired: [] };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const PAGE = `
  <div class="cpmodels cpmodels-editor" data-lm-suppress-shortcuts>
    <div class="bar">
      <button data-action="undo">Undo</button>
      <button data-action="redo">Redo</button>
      <button data-action="repair" title="Flip a few cells to make it unique">Repair</button>
      <span class="palette"></span>
    </div>
    <p class="verdict" role="status"></p>
    <div class="sheet">
      <div class="columns"></div>
      <div class="rows"></div>
      <canvas tabindex="0" aria-label="The picture. Arrows move, and the space bar paints.">
      </canvas>
    </div>
  </div>`;

const range = (length) => Array.from({ length }, (_, index) => index);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function blocksOf(line) {
  const blocks = [];
  line.forEach((colour, position) => {
    if (colour === EMPTY) return;
    if (line[position - 1] === colour) blocks.at(-1).length += 1;
    else blocks.push({ length: 1, colour });
  });
  return blocks;
}

// A quick drag skips cells between two pointer events.
function cellsBetween(from, to) {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]), 1);
  return range(steps + 1).map((step) =>
    from.map((start, axis) => Math.round(start + ((to[axis] - start) * step) / steps)),
  );
}

function showClue(box, line, palette) {
  if (box.dataset.line === line.join()) return;
  box.dataset.line = line.join();
  const numbers = blocksOf(line).map(({ length, colour }) => {
    const number = element("span", { textContent: length });
    const { rgb, ink } = palette[colour];
    if (palette.length > 2) Object.assign(number.style, { background: rgb, color: ink });
    return number;
  });
  box.replaceChildren(...(numbers.length ? numbers : [element("span", { textContent: 0 })]));
}

function drawGrid(canvas, side, { width, height, palette, givens }, cells, verdict, cursor) {
  const pen = canvas.getContext("2d");
  const [across, down] = [width * side, height * side];
  pen.setTransform(canvas.width / across, 0, 0, canvas.height / down, 0, 0);
  const square = (index, inset) => {
    const [x, y] = [(index % width) * side, Math.floor(index / width) * side];
    return [x + inset, y + inset, side - 2 * inset, side - 2 * inset];
  };
  const fill = (colour, box) => Object.assign(pen, { fillStyle: colour }).fillRect(...box);
  const frame = (colour, index) =>
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2 }).strokeRect(...square(index, 1.5));

  cells.forEach((colour, index) => fill(palette[colour].rgb, square(index, 0)));
  for (const [every, colour] of [[1, "#c4c8ce"], [5, "#4a525c"]]) {
    for (let row = every; row < height; row += every) fill(colour, [0, row * side, across, 1]);
    for (let at = every; at < width; at += every) fill(colour, [at * side, 0, 1, down]);
  }
  for (const index of givens) fill(palette[cells[index]].ink, square(index, side * 0.4));
  for (const index of verdict.ambiguous) {
    fill(`${AMBIGUOUS}${palette.length > 2 ? "22" : "66"}`, square(index, 0));
    frame(AMBIGUOUS, index);
  }
  for (const index of verdict.repaired) frame(REPAIRED, index);
  if (cursor !== null) frame("#1f6feb", cursor);
}

// Sizes are fixed once, with room for long clues, so the grid never moves under the pointer.
function layOut(part, { width, height }) {
  const fitting = Math.floor(USUAL_SIDE / Math.max(width, height));
  const side = Math.max(SMALLEST_CELL, Math.min(LARGEST_CELL, fitting));
  const sizes = { side, across: width * side, down: height * side };
  for (const [name, size] of Object.entries(sizes)) {
    part(".sheet").style.setProperty(`--${name}`, `${size}px`);
  }
  const density = Math.ceil(window.devicePixelRatio);
  Object.assign(part("canvas"), { width: sizes.across * density, height: sizes.down * density });
  part(".rows").append(...range(height).map(() => element("div")));
  part(".columns").append(...range(width).map(() => element("div")));
  return side;
}

class Editor {
  waiting = []; // strokes that the kernel has not confirmed, oldest first
  stroke = null; // the one under the pointer, which is also the last of those
  brush = 1;
  cursor = null; // the row and column last reached
  usingKeys = false;

  constructor(model, el) {
    el.innerHTML = PAGE;
    this.model = model;
    this.part = (selector) => el.querySelector(selector);
    this.side = layOut(this.part, this.shown);
    this.addBrushes();
    this.listen();
    this.show();
  }

  get shown() {
    return this.model.get("_shown");
  }

  get cells() {
    const cells = [...this.shown.cells];
    for (const stroke of this.waiting) for (const at of stroke.cells) cells[at] = stroke.colour;
    return cells;
  }

  indexOf([row, column]) {
    return row * this.shown.width + column;
  }

  contains([row, column]) {
    return row >= 0 && row < this.shown.height && column >= 0 && column < this.shown.width;
  }

  addBrushes() {
    if (this.shown.palette.length <= 2) return;
    this.shown.palette.forEach(({ rgb, name }, colour) => {
      const button = element("button", { title: name, ariaLabel: name });
      button.style.background = rgb;
      button.onclick = () => {
        this.brush = colour;
        this.show();
      };
      this.part(".palette").append(button);
    });
  }

  listen() {
    const canvas = this.part("canvas");
    const cellAt = ({ clientX, clientY }) => {
      const { left, top, width } = canvas.getBoundingClientRect();
      const side = width / this.shown.width;
      return [Math.floor((clientY - top) / side), Math.floor((clientX - left) / side)];
    };
    canvas.onpointerdown = (event) => {
      this.usingKeys = false;
      canvas.setPointerCapture(event.pointerId);
      this.begin(cellAt(event), event.button === 2);
    };
    canvas.onpointermove = (event) => this.extend(cellAt(event));
    canvas.onpointerup = canvas.onlostpointercapture = () => this.end();
    canvas.oncontextmenu = (event) => this.claim(event);
    canvas.onkeydown = (event) => this.press(event);
    for (const button of this.part(".bar").querySelectorAll("[data-action]")) {
      button.onclick = () => this.model.send({ action: button.dataset.action });
    }
    this.model.on("change:_shown", () => {
      const confirmed = this.waiting.findIndex(({ id }) => id === this.shown.lastStroke);
      this.waiting.splice(0, confirmed + 1);
      this.show();
    });
  }

  claim(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  press(event) {
    const [cursor, arrow] = [this.cursor ?? [0, 0], ARROWS[event.key]];
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z") {
      this.model.send({ action: event.shiftKey ? "redo" : "undo" });
    } else if (arrow) {
      const next = [cursor[0] + arrow[0], cursor[1] + arrow[1]];
      this.cursor = this.contains(next) ? next : cursor;
      this.usingKeys = true;
    } else if (event.key === " ") {
      this.begin(cursor, false);
      this.end();
    } else return;
    this.claim(event);
    this.show();
  }

  // A stroke that starts on the brush's own colour rubs out.
  begin(cell, rubbing) {
    if (this.stroke || !this.contains(cell)) return;
    const colour = rubbing || this.cells[this.indexOf(cell)] === this.brush ? EMPTY : this.brush;
    this.stroke = { id: Math.random().toString(36), colour, cells: new Set() };
    this.waiting.push(this.stroke);
    this.cursor = cell;
    this.extend(cell);
  }

  extend(cell) {
    if (!this.stroke) return;
    const before = this.stroke.cells.size;
    for (const passed of cellsBetween(this.cursor, cell)) {
      if (!this.contains(passed)) continue;
      this.stroke.cells.add(this.indexOf(passed));
    }
    this.cursor = cell;
    if (this.stroke.cells.size > before) this.show();
  }

  end() {
    if (!this.stroke) return;
    this.model.send({ action: "paint", ...this.stroke, cells: [...this.stroke.cells] });
    this.stroke = null;
    if (!this.contains(this.cursor)) this.cursor = null;
  }

  show() {
    const { shown, cells, part } = this;
    const { width, height, palette } = shown;
    const isWaiting = this.waiting.length > 0;
    const verdict = isWaiting ? CHECKING : shown;
    const cursor = this.usingKeys && this.cursor ? this.indexOf(this.cursor) : null;
    drawGrid(part("canvas"), this.side, shown, cells, verdict, cursor);
    [...part(".rows").children].forEach((box, row) =>
      showClue(box, cells.slice(row * width, (row + 1) * width), palette),
    );
    [...part(".columns").children].forEach((box, column) =>
      showClue(box, range(height).map((row) => cells[row * width + column]), palette),
    );
    [...part(".palette").children].forEach((button, colour) => {
      button.ariaPressed = colour === this.brush;
    });
    part(".verdict").textContent = verdict.sentence;
    part(".verdict").dataset.status = verdict.status;
    part("[data-action=undo]").disabled = !shown.canUndo && !isWaiting;
    part("[data-action=redo]").disabled = !shown.canRedo || isWaiting;
    part("[data-action=repair]").disabled = !["multiple", "unknown"].includes(verdict.status);
  }
}

export default { render: ({ model, el }) => void new Editor(model, el) };
