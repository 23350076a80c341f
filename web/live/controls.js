// A lab's native controls. They report steps and typed text; website.py says what those mean.

import { find, findAll } from "./parts.js";

/**
 * @typedef {{step?: number, text?: string, at?: string[], value?: unknown}} Setting
 * @typedef {(setting: Setting, byKey?: boolean) => void} Change
 * @typedef {object} Input
 * @property {(shown: {step: number, text?: string}, value: unknown, settled: boolean) => void} show
 * @property {() => void} [pause]
 * @property {() => void} [unknown]  it has moved, and only Python knows to what number
 */

const KNOB_WAITS = 50; // ms, at most, for its picture

/** How many steps each key goes, as on any slider. @param {number} last */
function strides(last) {
  const page = Math.ceil(last / 10);
  const on = Object.entries({ ArrowRight: 1, ArrowUp: 1, PageUp: page, End: last });
  const back = Object.entries({ ArrowLeft: -1, ArrowDown: -1, PageDown: -page, Home: -last });
  return new Map([...on, ...back]);
}

/** @param {HTMLElement} row @param {Change} change @returns {Input} */
export function control(row, change) {
  const kind = /** @type {"slider" | "switch" | "menu" | "points"} */ (row.dataset.control);
  return { slider, switch: tick, menu, points }[kind](row, change);
}

/** @param {HTMLElement} row @param {Change} change @returns {Input} */
function slider(row, change) {
  const [track, box] = findAll(row, "input");
  const play = find(row, ".lrsvm-play");
  const last = Number(track.max);
  let typing = false;
  /** Where keys have sent the knob, until it gets there. @type {number | undefined} */
  let bound;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;

  function pause() {
    clearInterval(timer);
    play?.setAttribute("aria-pressed", "false");
  }

  /** To the end in about six seconds. A slow lab skips frames. */
  function run() {
    const first = track.valueAsNumber < last ? track.valueAsNumber : 0;
    const [began, each] = [performance.now(), Math.min(600, 6000 / last)];
    let step = track.valueAsNumber;
    play.setAttribute("aria-pressed", "true");
    timer = setInterval(() => {
      const due = Math.min(last, first + Math.floor((performance.now() - began) / each));
      if (due !== step) change({ step: (track.value = step = due) });
      if (due === last) pause();
    }, 16);
  }

  /**
   * A key moves the knob together with the picture. Left to itself the browser would paint the
   * knob at once, and the picture would then have to wait for the screen's next frame.
   * @param {KeyboardEvent} event
   */
  function press(event) {
    const stride = strides(last).get(event.key);
    if (!stride || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const from = bound ?? track.valueAsNumber;
    const step = Math.max(0, Math.min(last, from + stride));
    if (step === from) return;
    pause();
    change({ step: (bound = step) }, true);
    setTimeout(() => bound === step && put(step), KNOB_WAITS);
  }

  /** @param {number} step */
  function put(step) {
    [track.value, bound] = [step, undefined];
  }

  track.addEventListener("keydown", press);
  track.addEventListener("input", () => {
    pause();
    change({ step: track.valueAsNumber });
  });
  box.addEventListener("input", () => (typing = true));
  box.addEventListener("blur", () => (typing = false));
  box.addEventListener("change", () => {
    typing = false;
    pause();
    change({ text: box.value });
  });
  play?.addEventListener("click", () => (play.ariaPressed === "true" ? pause() : run()));
  return {
    pause,
    unknown: () => (box.value = "…"),
    show({ step, text }, _, settled) {
      if (settled) put(step);
      if (!typing) box.value = text;
      track.setAttribute("aria-valuetext", text);
    },
  };
}

/** @param {HTMLElement} row @param {Change} change @returns {Input} */
function tick(row, change) {
  const box = find(row, "input");
  box.addEventListener("change", () => change({ step: Number(box.checked) }));
  return { show: ({ step }, _, settled) => settled && (box.checked = step === 1) };
}

/** @param {HTMLElement} row @param {Change} change @returns {Input} */
function menu(row, change) {
  const list = find(row, "select");
  list.addEventListener("change", () => change({ step: list.selectedIndex }));
  return { show: ({ step }, _, settled) => settled && (list.selectedIndex = step) };
}

/** A menu whose last choice is the reader's latest points, and the tools. @param {HTMLElement} row @param {Change} change @returns {Input} */
function points(row, change) {
  const last = find(row, "select").length - 1;
  /** @type {unknown} */
  let own = [];
  const starts = menu(row, (setting) => change(setting.step === last ? { value: own } : setting));
  const tools = findAll(row, ".lrsvm-tool");
  for (const tool of tools) {
    tool.addEventListener("click", () => {
      for (const other of tools) other.setAttribute("aria-pressed", other === tool);
    });
  }
  find(row, ".lrsvm-use").addEventListener("click", () => {
    change({ at: findAll(row, "input").map((box) => box.value) });
  });
  return {
    show(shown, value, settled) {
      if (shown.step === last) own = value;
      starts.show(shown, value, settled);
    },
  };
}
