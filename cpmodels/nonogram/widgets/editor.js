// The editor's page. The kernel owns the picture, but painting never waits for it: a stroke is
// drawn at once over the kernel's last picture, and stays there until the kernel confirms it.
// While any stroke is waiting, the kernel's verdict is about an older picture and is hidden.
// Every change is also stored in the browser, by `paintings.js`, whether or not the kernel gets it.

const EMPTY = 0;
const LARGEST_CELL = 22;
const SMALLEST_CELL = 8;
const CLUE_ROOM = 0.4; // clues get this share of the grid's side plus one cell, as in widgets.css
const SHEET_WIDTH = 800;
const SHEET_HEIGHT = 0.64; // as a share of the window, which leaves room for the buttons
const OVERDUE_AFTER = 3000; // milliseconds that a stroke may wait before we tell the user
const AMBIGUOUS = "#e8440a";
const REPAIRED = "#1a9e4b";
const [LEFT, RIGHT] = [0, 2];
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const PAGE = `
  <div class="cpmodels cpmodels-editor" tabindex="-1">
    <div class="bar">
      <button data-action="undo">Undo</button>
      <button data-action="redo">Redo</button>
      <button data-action="repair" title="Flip a few cells to make it unique">Repair</button>
      <span class="palette"></span>
      <button class="copy" title="As Python that opens it in an editor">Copy the picture</button>
      <span class="note" role="status"></span>
    </div>
    <p class="verdict" role="status"></p>
    <p class="unstored" role="alert" hidden>
      The browser's storage is full or turned off. Copy the picture into a cell to keep it.
    </p>
    <div class="beside">
      <div class="sheet">
        <div class="columns"></div>
        <div class="rows"></div>
        <canvas class="grid" tabindex="0"
          aria-label="The picture. Arrows move, the space bar paints, and Escape leaves."></canvas>
      </div>
      <textarea readonly hidden aria-label="The picture, as Python"></textarea>
      <fieldset class="recent"><legend>Recent paintings</legend><div></div></fieldset>
    </div>
  </div>`;

const range = (length) => Array.from({ length }, (_, index) => index);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const asSent = (stroke) => ({ ...stroke, cells: [...stroke.cells] });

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

function asRows({ width, height, palette }, cells) {
  const chars = cells.map((colour) => palette[colour].char);
  return range(height).map((row) => chars.slice(row * width, (row + 1) * width).join(""));
}

// A cell of code that opens the picture in a new editor.
function asPython(shown, cells) {
  const quoted = (text) => JSON.stringify(text);
  const list = (items) => `[\n${items.map((item) => `    ${item},\n`).join("")}]`;
  const colours = shown.palette.map(
    ({ char, rgb, name }) => `nonogram.Colour(${[char, rgb, name].map(quoted).join(", ")})`,
  );
  const picture = list(asRows(shown, cells).map(quoted));
  const palette = shown.isPlain ? "" : `, palette=${list(colours)}`;
  return `from cpmodels import nonogram\n\neditor = nonogram.Editor(${picture}${palette})\neditor`;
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
  // A frame may match its cell's colour, so a painted cell gets a second, contrasting frame.
  const frame = (colour, index) => {
    const lineWidth = side < 14 ? 1 : 2;
    const lining = cells[index] === EMPTY ? [] : [palette[cells[index]].ink];
    [colour, ...lining].forEach((strokeStyle, ring) => {
      const box = square(index, 0.5 + (ring + 0.5) * lineWidth);
      Object.assign(pen, { strokeStyle, lineWidth }).strokeRect(...box);
    });
  };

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

// Returns a cell's side. There is room for long clues, so the grid never moves under the pointer.
function layOut(part, { width, height }) {
  const fit = (room, cells) => Math.floor(room / (cells * (1 + CLUE_ROOM) + 1));
  const fitting = Math.min(fit(SHEET_WIDTH, width), fit(SHEET_HEIGHT * innerHeight, height));
  const side = Math.max(SMALLEST_CELL, Math.min(LARGEST_CELL, fitting));
  const sizes = { side, across: width * side, down: height * side };
  for (const [name, size] of Object.entries(sizes)) {
    part(".sheet").style.setProperty(`--${name}`, `${size}px`);
  }
  const density = Math.ceil(window.devicePixelRatio);
  Object.assign(part(".grid"), { width: sizes.across * density, height: sizes.down * density });
  part(".rows").replaceChildren(...range(height).map(() => element("div")));
  part(".columns").replaceChildren(...range(width).map(() => element("div")));
  return side;
}

class Editor {
  waiting = []; // strokes that the kernel has not confirmed, oldest first
  stroke = null; // the stroke being drawn, which is also the last one in `waiting`
  brush = 1;
  cursor = null; // the row and column last reached
  usingKeys = false;
  isOverdue = false; // whether the kernel has kept a stroke waiting for long
  isDisconnected = false;
  isStored = true; // false if the browser refused the last change

  constructor(model, el) {
    el.innerHTML = PAGE;
    this.model = model;
    this.el = el;
    this.part = (selector) => el.querySelector(selector);
    this.recent = new RecentPaintings(this.part(".recent"), (painting) =>
      this.request({ action: "open", painting }),
    );
    this.setUpPainting();
    this.listenToPage();
    this.listenToKernel();
    this.show();
  }

  get shown() {
    return this.model.get("_shown");
  }

  get isUntouched() {
    return this.shown.isUntouched && this.waiting.length === 0;
  }

  get cells() {
    const cells = [...this.shown.cells];
    for (const stroke of this.waiting) for (const at of stroke.cells) cells[at] = stroke.colour;
    return cells;
  }

  // The kernel's verdict, unless that is out of date.
  get verdict() {
    const count = this.waiting.length;
    const strokes = count === 1 ? "1 stroke" : `${count} strokes`;
    const own = (status, sentence) => ({ status, sentence, ambiguous: [], repaired: [] });
    if (this.isDisconnected) {
      const lost = count ? `, which never got ${strokes}` : "";
      const sentences = [`Disconnected from the kernel${lost}.`];
      if (!this.isStored) sentences.push("Copy the picture into a cell to go on.");
      else if (this.isUntouched) sentences.push("Run the cell again.");
      else sentences.push("Run the cell again, and choose the picture under Recent paintings.");
      return own("disconnected", sentences.join(" "));
    }
    if (this.isOverdue) {
      return own("unanswered", `The kernel is busy or gone, and has yet to get ${strokes}.`);
    }
    return count ? own("checking", "Checking…") : this.shown;
  }

  indexOf([row, column]) {
    return row * this.shown.width + column;
  }

  contains([row, column]) {
    return row >= 0 && row < this.shown.height && column >= 0 && column < this.shown.width;
  }

  // Another painting may have another size and other colours.
  setUpPainting() {
    this.paintingId = this.shown.paintingId;
    this.side = layOut(this.part, this.shown);
    this.brush = 1;
    this.cursor = null;
    this.addBrushes();
    this.showRecent();
  }

  showRecent() {
    this.recent.show(this.paintingId);
  }

  store() {
    const { shown, waiting } = this;
    if (this.isUntouched) return;
    const isPaintedOver = (at) =>
      waiting.some(({ cells, colour }) => cells.has(at) && colour !== shown.cells[at]);
    this.isStored = storePainting(this.paintingId, {
      rows: asRows(shown, this.cells),
      palette: shown.palette.map(({ char, rgb, name }) => ({ char, rgb, name })),
      givens: shown.givens.filter((at) => !isPaintedOver(at)),
      details: shown.details,
    });
    this.part(".unstored").hidden = this.isStored;
  }

  addBrushes() {
    this.part(".palette").replaceChildren();
    if (this.shown.palette.length <= 2) return;
    this.shown.palette.forEach(({ rgb, name, char }, colour) => {
      const button = element("button", { title: name || char, ariaLabel: name || char });
      button.style.background = rgb;
      button.onclick = () => {
        this.brush = colour;
        this.show();
      };
      this.part(".palette").append(button);
    });
  }

  listenToPage() {
    const canvas = this.part(".grid");
    const cellAt = ({ clientX, clientY }) => {
      const { left, top, width } = canvas.getBoundingClientRect();
      const side = width / this.shown.width;
      return [Math.floor((clientY - top) / side), Math.floor((clientX - left) / side)];
    };
    canvas.onpointerdown = (event) => {
      if (event.button !== LEFT && event.button !== RIGHT) return;
      this.usingKeys = false;
      canvas.setPointerCapture(event.pointerId);
      this.begin(cellAt(event), event.button === RIGHT);
    };
    // Notice a dead kernel before the user starts to paint.
    canvas.onpointerenter = () => this.send({ action: "ping" });
    canvas.onpointermove = (event) => (event.buttons ? this.extend(cellAt(event)) : this.end());
    canvas.onpointerup = canvas.onlostpointercapture = () => this.end();
    canvas.oncontextmenu = (event) => {
      event.preventDefault();
      event.stopPropagation();
    };
    this.el.addEventListener("focusout", () => this.note(""));
    this.el.onkeydown = (event) => this.press(event);
    for (const button of this.part(".bar").querySelectorAll("[data-action]")) {
      button.onclick = () => this.request({ action: button.dataset.action });
    }
    this.part(".copy").onclick = () => this.copy();
  }

  // Send what a button asks for. The button may turn itself off, so the grid takes the focus.
  request(request) {
    this.part(".grid").focus({ preventScroll: true });
    this.send(request);
  }

  copy() {
    const text = this.part("textarea");
    Object.assign(text, { value: asPython(this.shown, this.cells), hidden: false });
    text.select();
    // Unlike navigator.clipboard, this works over plain HTTP.
    if (document.execCommand("copy")) {
      text.hidden = true;
      this.part(".copy").focus({ preventScroll: true });
      this.note("Copied. Paste it into a cell.");
    } else this.note("Copy the selected text, and paste it into a cell.");
  }

  note(text) {
    this.part(".note").textContent = text;
  }

  listenToKernel() {
    this.model.on("change:_shown", () => {
      const confirmed = this.waiting.findIndex(({ id }) => id === this.shown.lastStroke);
      this.waiting.splice(0, confirmed + 1);
      this.isOverdue &&= confirmed < 0;
      if (this.shown.paintingId !== this.paintingId) {
        this.stroke = null;
        this.waiting = []; // they were for the painting that has left the grid
        this.isOverdue = false;
        this.setUpPainting();
      }
      this.store();
      this.show();
    });
    // A restart fires this event. A view that is made after a restart has the CSS class instead.
    this.model.on("comm_live_update", () => this.disconnect());
    this.isDisconnected = Boolean(this.el.closest(".jupyter-widgets-disconnected"));
  }

  disconnect() {
    this.isDisconnected = true;
    this.show();
  }

  // Each request repeats the strokes that are waiting, in case one was lost on its way.
  send(request) {
    const earlier = this.waiting.filter(({ id }) => id !== this.stroke?.id && id !== request.id);
    try {
      if (!this.isDisconnected) this.model.send({ ...request, earlier: earlier.map(asSent) });
    } catch {
      this.disconnect(); // the kernel crashed or was shut down, which no event announces
    }
  }

  // Send the stroke again at intervals, until the kernel confirms it.
  watch(stroke) {
    setTimeout(() => {
      if (this.isDisconnected || !this.waiting.includes(stroke)) return;
      this.isOverdue = true;
      if (stroke === this.waiting[0]) this.send({ action: "ping" });
      this.show();
      this.watch(stroke);
    }, OVERDUE_AFTER);
  }

  // No key goes on to the notebook, where one letter can delete the cell or make it raw.
  press(event) {
    event.stopPropagation();
    const [cursor, key] = [this.cursor ?? [0, 0], event.key.toLowerCase()];
    const isCommand = event.ctrlKey || event.metaKey;
    const isPlain = !isCommand && !event.shiftKey && !event.altKey;
    const isInGrid = event.target === this.part(".grid");
    const arrow = ARROWS[event.key];
    this.note("");
    if (isCommand && (key === "z" || key === "y")) {
      this.request({ action: event.shiftKey || key === "y" ? "redo" : "undo" });
    } else if (key === "escape") {
      event.target.blur();
      this.el.parentElement.closest("[tabindex]")?.focus({ preventScroll: true });
    } else if (isInGrid && isPlain && arrow) {
      const next = [cursor[0] + arrow[0], cursor[1] + arrow[1]];
      this.cursor = this.contains(next) ? next : cursor;
      this.usingKeys = true;
    } else if (isInGrid && isPlain && key === " ") {
      this.begin(cursor, false);
      this.end();
    } else if ((isCommand && key === "s") || (!isPlain && key === "enter")) {
      this.note("Press Escape first, to save or run the notebook.");
    } else return; // the browser's own keys, such as Tab, still work
    event.preventDefault();
    this.show();
  }

  // A stroke that starts on the brush's own colour rubs out.
  begin(cell, rubbing) {
    if (this.stroke || this.isDisconnected || !this.contains(cell)) return;
    const colour = rubbing || this.cells[this.indexOf(cell)] === this.brush ? EMPTY : this.brush;
    const { paintingId } = this;
    this.stroke = { id: Math.random().toString(36), paintingId, colour, cells: new Set() };
    this.note("");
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
    const { stroke } = this;
    this.stroke = null;
    if (!this.contains(this.cursor)) this.cursor = null;
    this.send({ action: "paint", ...asSent(stroke) });
    this.watch(stroke);
    this.store();
  }

  show() {
    const { shown, cells, part, verdict } = this;
    const { width, height, palette } = shown;
    const isWaiting = this.waiting.length > 0;
    const cursor = this.usingKeys && this.cursor ? this.indexOf(this.cursor) : null;
    drawGrid(part(".grid"), this.side, shown, cells, verdict, cursor);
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
    const isDead = this.isDisconnected;
    part(".grid").ariaDisabled = part(".recent").disabled = isDead;
    part("[data-action=undo]").disabled = isDead || (!shown.canUndo && !isWaiting);
    part("[data-action=redo]").disabled = isDead || !shown.canRedo || isWaiting;
    part("[data-action=repair]").disabled = !["multiple", "unknown"].includes(verdict.status);
  }
}

function render({ model, el }) {
  const editor = new Editor(model, el);
  const listening = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: listening.signal });
  listen("beforeunload", (event) => editor.isStored || event.preventDefault());
  listen("storage", () => editor.showRecent());
  listen(PAINTINGS_CHANGED, () => editor.showRecent());
  return () => listening.abort();
}

export default { render };
