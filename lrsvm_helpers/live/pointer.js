// The pointer layer. It lays handles over a lab's picture and reports where they are dragged, as
// shares of the picture. What a place means is decided in gestures.py.

/**
 * @typedef {[number, number]} Place
 * @typedef {object} Targets
 * @property {[number, number, string][]} handles  left, top and kind
 * @property {[number, number, number, number, string][]} areas  left, top, width, height and kind
 * @property {boolean} narrow
 * @property {number} narrowBelow  the width, in pixels, under which to ask for the narrow picture
 * @property {number} answered  how many events Python has dealt with
 * @typedef {{handle?: number, area?: number, from?: Place, to?: Place, tap?: Place,
 *   narrow?: boolean}} Report
 */

const SLIP = 4; // pixels that a tap may move
const TRAVELLING = 2; // reports at once, so that Python draws a frame while the page paints the last

/**
 * Fill `layer`, which must lie exactly over the picture. Returns the function that takes Targets.
 * @param {HTMLElement} layer
 * @param {(report: Report) => void} send
 * @param {AbortSignal} signal  ends it
 * @param {(root: HTMLElement) => void} placed  is given the whole lab, once that is on the page
 */
export function mount(layer, send, signal, placed) {
  const [areas, handles] = [0, 1].map(() => layer.appendChild(document.createElement("div")));
  layer.classList.add("lrsvm-pointer");
  /** @type {Targets} */
  let targets;
  /** @type {Report[]} */
  const waiting = [];
  let unanswered = 0;

  /** A newer place replaces one that waits, so a slow lab skips frames. @param {Report} r */
  function report(r) {
    const last = waiting.at(-1);
    if (last?.to && r.to && !r.from) last.to = r.to;
    else waiting.push(r);
    sendNext();
  }

  function sendNext() {
    const next = unanswered < TRAVELLING ? waiting.shift() : undefined;
    if (!next) return;
    unanswered += 1;
    send(next);
  }

  /** @param {PointerEvent} event @returns {Place} */
  function placeOf(event) {
    const box = layer.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  }

  /** The handle nearest to a place, since their hit areas can overlap. @param {Place} place */
  function nearest([x, y]) {
    const { clientWidth: width, clientHeight: height } = layer;
    const away = targets.handles.map(([a, b]) => Math.hypot((a - x) * width, (b - y) * height));
    return away.lastIndexOf(Math.min(...away));
  }

  /** @param {PointerEvent} down */
  function press(down) {
    const target = /** @type {HTMLElement} */ (down.target);
    if (down.button !== 0 || !down.isPrimary || !target.dataset.kind) return;
    const from = placeOf(down);
    const handle = target.parentNode === handles ? nearest(from) : undefined;
    const area = target.dataset.kind === "turn" ? [...areas.children].indexOf(target) : undefined;
    const [x, y] = handle === undefined ? from : targets.handles[handle];
    const held = handle === undefined ? target : handles.children[handle];
    const gesture = new AbortController();
    const until = { signal: gesture.signal };
    let moved = false;

    /** @param {PointerEvent} event */
    function move(event) {
      if (event.pointerId !== down.pointerId) return;
      const far = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLIP;
      if (!moved && !far) return;
      const now = placeOf(event);
      /** @type {Place} */
      const to = [x + now[0] - from[0], y + now[1] - from[1]]; // no jump if grabbed off centre
      if ((handle ?? area) !== undefined) report(moved ? { to } : { handle, area, from, to });
      moved = true;
    }

    /** @param {PointerEvent} event */
    function release(event) {
      if (event.pointerId !== down.pointerId) return;
      const tappable = targets.areas.some((box) => box[4] === "tap");
      if (event.type === "pointerup" && !moved && tappable) report({ tap: from });
      for (const element of [layer, held]) element.classList.remove("lrsvm-held");
      gesture.abort();
    }

    down.preventDefault(); // or the notebook starts to select text
    layer.setPointerCapture(down.pointerId);
    if ((handle ?? area) !== undefined)
      for (const e of [layer, held]) e.classList.add("lrsvm-held");
    layer.addEventListener("pointermove", move, until);
    layer.addEventListener("pointerup", release, until);
    layer.addEventListener("pointercancel", release, until);
  }

  /** @type {HTMLElement | null} */
  let root = null;
  /** @type {boolean | undefined} */
  let wasNarrow;
  const sizes = new ResizeObserver(() => {
    if (!root && (root = layer.closest(".lrsvm-lab, .lrsvm-plain"))) {
      sizes.observe(root);
      placed(root);
    }
    if (!root?.clientWidth) return;
    const narrow = root.clientWidth < targets.narrowBelow;
    if (narrow !== wasNarrow) report({ narrow });
    wasNarrow = narrow;
  });
  sizes.observe(layer);
  signal.addEventListener("abort", () => sizes.disconnect());
  layer.addEventListener("pointerdown", press, { signal });

  return (/** @type {Targets} */ next) => {
    unanswered = Math.max(0, unanswered - (next.answered - (targets?.answered ?? 0)));
    lay(handles, "lrsvm-handle", next.handles, targets?.handles);
    lay(areas, "lrsvm-area", next.areas, targets?.areas);
    targets = next;
    sendNext();
  };
}

/**
 * Put an element first in `layer`, and return the function that shows an SVG in it. A browser makes
 * a whole document for an SVG in an image. A shadow root keeps its styles and ids apart for less.
 * @param {HTMLElement} layer
 */
export function glass(layer) {
  const host = Object.assign(document.createElement("div"), { className: "lrsvm-glass" });
  const root = host.attachShadow({ mode: "open" });
  host.ariaHidden = "true";
  layer.prepend(host);
  let shown = "";
  return (/** @type {string} */ svg) => {
    if (svg !== shown) root.innerHTML = svg;
    shown = svg;
  };
}

/**
 * Give `parent` one child for each row, and touch only those that have changed.
 * @param {HTMLElement} parent
 * @param {string} name
 * @param {(number | string)[][]} rows
 * @param {(number | string)[][]} before
 */
function lay(parent, name, rows, before = []) {
  while (parent.children.length > rows.length) parent.lastChild?.remove();
  rows.forEach((row, i) => {
    if (String(row) === String(before[i])) return;
    const child = parent.children[i] ?? parent.appendChild(document.createElement("div"));
    const { style, dataset, classList } = /** @type {HTMLElement} */ (child);
    const sides = row.slice(0, -1).map((share) => `${100 * Number(share)}%`);
    [style.left, style.top, style.width = "", style.height = ""] = sides;
    dataset.kind = String(row.at(-1));
    classList.add(name);
  });
}
