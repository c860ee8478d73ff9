// The profile page's timeline, flame graph and tables. `page.rs` gathers the data. A name in it may hold any characters,
// so it only ever becomes a text node.

/** @typedef {[tick: number, ms: number]} Point */
/** @typedef {Record<string, string | number | null>} Row */
/** @typedef {{name: string, style: string, line: number | null, ms: number, count: number, children: Flame[]}} Flame */
/**
 * The whole run, or one tick of it.
 * @typedef {{tick?: number, ms: number, systems: Row[], functions: Row[], flames: Flame[]}} Part
 */
/** @typedef {{timeline: Point[], whole: Part, worst: Part[], tables: Record<string, Row[]>}} Data */
/** @typedef {{key: string, isDescending: boolean}} Order */
/**
 * Some points of the timeline, from the index `start` up to but not including `end`.
 * @typedef {{start: number, end: number}} Stretch
 */

const WIDTH = 1200;
const ROW_HEIGHT = 20;
const BARS_HEIGHT = 140;
const MAX_BARS = 600;
/** The timeline zooms in no further than this many points. */
const FEWEST_POINTS = 8;
/** A click takes the slowest tick within this distance, and a longer move is a drag. */
const CLICK_REACH = 4;
/** The width of a letter in the flame graph. */
const LETTER_WIDTH = 7;
const FIRST_ROWS = 15;

/**
 * The slowest of some points, of which there must be at least one.
 * @param {Point[]} points
 * @returns {Point}
 */
function slowest(points) {
  return points.reduce((worst, point) => (point[1] > worst[1] ? point : worst));
}

/**
 * Shares points out among at most `count` bars. A bar is the slowest of its points.
 * @param {Point[]} points
 * @param {number} count
 * @returns {Point[]}
 */
export function bars(points, count) {
  const length = Math.min(count, points.length);
  const edge = (/** @type {number} */ bar) => Math.floor((bar * points.length) / length);
  return Array.from({ length }, (_, bar) => slowest(points.slice(edge(bar), edge(bar + 1))));
}

/**
 * The stretch of about this start and length that fits a timeline of `count` points.
 * @param {number} start
 * @param {number} length
 * @param {number} count
 * @returns {Stretch}
 */
export function fitted(start, length, count) {
  const kept = Math.min(count, Math.max(FEWEST_POINTS, Math.round(length)));
  const first = Math.max(0, Math.min(count - kept, Math.round(start + (length - kept) / 2)));
  return { start: first, end: first + kept };
}

/**
 * @param {string} text
 * @param {string} search
 */
function matches(text, search) {
  return text.toLowerCase().includes(search.trim().toLowerCase());
}

/**
 * The rows that have the search in a name, in the given order. Empty cells come last.
 * @param {Row[]} rows
 * @param {string} search
 * @param {Order} [order]
 * @returns {Row[]}
 */
export function arranged(rows, search, order) {
  const isFound = (/** @type {Row} */ row) =>
    Object.values(row).some((value) => typeof value === "string" && matches(value, search));
  const found = rows.filter(isFound);
  if (!order) {
    return found;
  }
  const names = new Intl.Collator("en", { numeric: true });
  return found.sort(({ [order.key]: a }, { [order.key]: b }) => {
    if (a === null || b === null) {
      return Number(a === null) - Number(b === null);
    }
    const rising = typeof a === "number" && typeof b === "number" ? a - b : names.compare(`${a}`, `${b}`);
    return order.isDescending ? -rising : rising;
  });
}

/**
 * The page's element of this id and type.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

/**
 * Appends a new element, which is of SVG if its parent is.
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {string} [text]
 * @returns {Element}
 */
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, `${value}`);
  }
  element.textContent = text;
  return parent.appendChild(element);
}

class Timeline {
  svg = find("timeline", SVGSVGElement);
  zoomOut = find("all-ticks", HTMLButtonElement);
  /** @type {Point | undefined} */
  chosen;
  /** @type {{from: number, band: Element} | undefined} */
  drag;

  /**
   * @param {Point[]} points
   * @param {(point: Point) => void} choose
   */
  constructor(points, choose) {
    this.points = points;
    this.choose = choose;
    this.shown = fitted(0, points.length, points.length);
    this.zoomOut.addEventListener("click", () => this.zoom(0, points.length));
    this.svg.addEventListener("pointerdown", (event) => this.press(event));
    this.svg.addEventListener("pointermove", (event) => this.move(event));
    this.svg.addEventListener("pointerup", (event) => this.release(event));
    this.svg.addEventListener("pointercancel", () => this.draw());
    this.svg.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
  }

  /** @param {MouseEvent} event */
  xOf(event) {
    const { left, width } = this.svg.getBoundingClientRect();
    return Math.max(0, Math.min(1, (event.clientX - left) / width)) * WIDTH;
  }

  /**
   * The index of the point at `x`, with its fraction.
   * @param {number} x
   */
  indexAt(x) {
    const { start, end } = this.shown;
    return Math.max(start, Math.min(end, start + (x / WIDTH) * (end - start)));
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button === 0) {
      this.svg.setPointerCapture(event.pointerId);
      const band = add(this.svg, "rect", { class: "dragged", y: ROW_HEIGHT, height: BARS_HEIGHT });
      this.drag = { from: this.xOf(event), band };
    }
  }

  /** @param {PointerEvent} event */
  move(event) {
    const x = this.xOf(event);
    this.drag?.band.setAttribute("x", `${Math.min(x, this.drag.from)}`);
    this.drag?.band.setAttribute("width", `${Math.abs(x - this.drag.from)}`);
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (!this.drag || this.points.length === 0) {
      return;
    }
    const [left, right] = [this.drag.from, this.xOf(event)].sort((a, b) => a - b);
    if (right - left > CLICK_REACH) {
      this.zoom(this.indexAt(left), this.indexAt(right) - this.indexAt(left));
    } else {
      const [start, end] = [this.indexAt(left - CLICK_REACH), this.indexAt(left + CLICK_REACH)];
      this.choose(slowest(this.points.slice(Math.floor(start), Math.ceil(end))));
    }
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    if (event.ctrlKey) {
      event.preventDefault();
      const { start, end } = this.shown;
      const [pivot, factor] = [this.indexAt(this.xOf(event)), event.deltaY < 0 ? 0.8 : 1.25];
      this.zoom(pivot - (pivot - start) * factor, (end - start) * factor);
    }
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  zoom(start, length) {
    this.shown = fitted(start, length, this.points.length);
    this.draw();
  }

  /** Draws the bars. One that is far above the rest is cut off and marked. */
  draw() {
    const points = this.points.slice(this.shown.start, this.shown.end);
    this.drag = undefined;
    this.zoomOut.disabled = points.length === this.points.length;
    this.svg.replaceChildren();
    if (points.length === 0) {
      return;
    }
    const shown = bars(points, MAX_BARS);
    const sorted = shown.map(([, ms]) => ms).sort((a, b) => a - b);
    const top = 2 * sorted[Math.floor((sorted.length - 1) * 0.95)] || 1;
    const [width, foot] = [WIDTH / shown.length, ROW_HEIGHT + BARS_HEIGHT];
    shown.forEach(([tick, ms], index) => {
      const height = Math.min(1, ms / top) * BARS_HEIGHT;
      const style = tick === this.chosen?.[0] ? "chosen" : ms > top ? "hot" : "bar";
      const bar = add(this.svg, "rect", { class: style, x: index * width, y: foot - height, width, height });
      add(bar, "title", {}, `tick ${tick}: ${ms} ms`);
    });
    const [worstTick, worstMs] = slowest(points);
    const atRight = { x: WIDTH, "text-anchor": "end" };
    add(this.svg, "path", { class: "rule", d: `M0 ${ROW_HEIGHT}H${WIDTH}` });
    add(this.svg, "text", { y: 14 }, `${top.toFixed(3)} ms`);
    add(this.svg, "text", { ...atRight, y: 14 }, `slowest here: tick ${worstTick}, ${worstMs} ms`);
    add(this.svg, "text", { y: foot + 16 }, `tick ${points[0][0]}`);
    add(this.svg, "text", { ...atRight, y: foot + 16 }, `tick ${points[points.length - 1][0]}`);
  }
}

class FlameGraph {
  svg = find("flames", SVGSVGElement);
  search = "";
  /**
   * The box that is zoomed to, after those above it.
   * @type {Flame[]}
   */
  path = [];

  /** @param {Part} part */
  show(part) {
    const ms = part.flames.reduce((sum, flame) => sum + flame.ms, 0);
    const root = { name: "all", style: "class", line: null, ms: Math.max(ms, part.ms), count: 1 };
    this.path = [{ ...root, children: part.flames }];
  }

  draw() {
    this.svg.replaceChildren();
    this.path.slice(0, -1).forEach((_, depth) => this.drawBox(this.path.slice(0, depth + 1), 0, WIDTH));
    this.svg.setAttribute("viewBox", `0 0 ${WIDTH} ${this.drawTree(this.path, 0, WIDTH) * ROW_HEIGHT}`);
  }

  /**
   * Draws the last box of a path and all under it, and returns the count of rows down to the deepest.
   * @param {Flame[]} path
   * @param {number} x
   * @param {number} width
   * @returns {number}
   */
  drawTree(path, x, width) {
    this.drawBox(path, x, width);
    const parent = path[path.length - 1];
    let [left, rows] = [x, path.length];
    for (const child of parent.children) {
      const childWidth = (child.ms / parent.ms) * width;
      if (childWidth >= 0.5) {
        rows = Math.max(rows, this.drawTree([...path, child], left, childWidth));
        left += childWidth;
      }
    }
    return rows;
  }

  /**
   * @param {Flame[]} path
   * @param {number} x
   * @param {number} width
   */
  drawBox(path, x, width) {
    const { name, style, line, ms, count } = path[path.length - 1];
    const y = (path.length - 1) * ROW_HEIGHT;
    const box = add(this.svg, "g", matches(name, this.search) ? {} : { class: "unmatched" });
    const place = line === null ? name : `${name}, line ${line}`;
    const percent = ((ms / path[0].ms) * 100).toFixed(1);
    const counted = style === "script" || style === "native" ? "calls" : "runs";
    add(box, "title", {}, `${place}: ${ms.toFixed(3)} ms, ${percent}%, ${count} ${counted}`);
    add(box, "rect", { class: style, x, y, width, height: ROW_HEIGHT });
    const room = Math.floor((width - 6) / LETTER_WIDTH);
    if (room >= 4) {
      add(box, "text", { x: x + 3, y: y + 14 }, name.length <= room ? name : `…${name.slice(1 - room)}`);
    }
    box.addEventListener("click", () => {
      this.path = path;
      this.draw();
    });
  }
}

class Table {
  search = "";
  /** @type {Order | undefined} */
  order;
  limit = FIRST_ROWS;

  /**
   * @param {Element} section
   * @param {string} title
   * @param {Row[]} rows
   * @param {(point: Point) => void} choose What a click on a tick's number does.
   */
  constructor(section, title, rows, choose) {
    this.element = add(section, "div", { "data-table": title });
    this.title = title;
    this.rows = rows;
    this.choose = choose;
  }

  /** Draws the table, or hides it if no row is found. */
  draw() {
    const rows = arranged(this.rows, this.search, this.order);
    this.element.replaceChildren();
    this.element.toggleAttribute("hidden", rows.length === 0);
    if (rows.length === 0) {
      return;
    }
    add(this.element, "h2", {}, this.title);
    const table = add(this.element, "table");
    const heading = add(table, "tr");
    for (const [key, value] of Object.entries(rows[0])) {
      this.drawHeading(heading, key, typeof value !== "string");
    }
    for (const row of rows.slice(0, this.limit)) {
      this.drawRow(add(table, "tr"), row);
    }
    if (rows.length > this.limit) {
      const note = add(this.element, "p", { class: "note" }, `${this.limit} of ${rows.length} rows `);
      add(note, "button", {}, "More").addEventListener("click", () => {
        this.limit *= 4;
        this.draw();
      });
    }
  }

  /**
   * @param {Element} line
   * @param {string} key
   * @param {boolean} isNumber Numbers are first sorted with the greatest first.
   */
  drawHeading(line, key, isNumber) {
    const order = this.order?.key === key ? this.order : undefined;
    const cell = add(line, "th", order ? { "aria-sort": order.isDescending ? "descending" : "ascending" } : {});
    add(cell, "button", {}, key.replaceAll("_", " ")).addEventListener("click", () => {
      this.order = { key, isDescending: order ? !order.isDescending : isNumber };
      this.draw();
      /** @type {HTMLElement | null} */
      const again = this.element.querySelector("[aria-sort] button");
      again?.focus();
    });
  }

  /**
   * @param {Element} line
   * @param {Row} row
   */
  drawRow(line, row) {
    for (const [key, value] of Object.entries(row)) {
      const cell = add(line, "td", { class: typeof value === "number" ? "number" : "text" });
      if (key === "tick") {
        add(cell, "button", {}, `${value}`).addEventListener("click", () => {
          this.choose([Number(value), Number(row.ms)]);
          find("timeline", SVGSVGElement).scrollIntoView({ block: "center" });
        });
      } else {
        cell.textContent = `${value ?? ""}`;
      }
    }
  }
}

/** @param {Data} data */
function start(data) {
  const [search, wholeRun] = [find("search", HTMLInputElement), find("whole-run", HTMLButtonElement)];
  const [timeline, flames] = [new Timeline(data.timeline, choose), new FlameGraph()];
  const [systems, functions] = ["systems", "functions"].map(
    (title) => new Table(find("subject-tables", HTMLElement), title, [], choose),
  );
  const others = Object.entries(data.tables).map(
    ([title, rows]) => new Table(find("tables", HTMLElement), title, rows, choose),
  );

  function drawFound() {
    for (const view of [flames, systems, functions, ...others]) {
      view.search = search.value;
      view.draw();
    }
  }

  /**
   * Shows one tick, or else the whole run.
   * @param {Point} [point]
   */
  function choose(point) {
    const part = point ? data.worst.find(({ tick }) => tick === point[0]) : data.whole;
    const subject = point ? `tick ${point[0]}` : "the whole run";
    const shown = part ?? { ms: point?.[1] ?? 0, systems: [], functions: [], flames: [] };
    find("subject", HTMLElement).textContent = `${subject}: ${shown.ms} ms`;
    find("remark", HTMLElement).textContent = part
      ? ""
      : `Only the ${data.worst.length} slowest ticks are kept. To see this one, profile with --ticks ${point?.[0]}.`;
    [systems.title, systems.rows] = [`systems in ${subject}`, shown.systems];
    [functions.title, functions.rows] = [`functions in ${subject}`, shown.functions];
    wholeRun.disabled = !point;
    timeline.chosen = point;
    timeline.draw();
    flames.show(shown);
    drawFound();
  }

  search.addEventListener("input", drawFound);
  wholeRun.addEventListener("click", () => choose());
  choose();
}

// The tests import this file where there is no page.
if (typeof document !== "undefined") {
  start(JSON.parse(find("data", HTMLScriptElement).text));
}
