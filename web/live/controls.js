// A lab's native controls. They report steps and typed text; website.py says what those mean.

import { KNOB_WAITS, stepAfter } from "../../lrsvm_helpers/live/inputs.js";
import { find, findAll } from "./parts.js";

/**
 * @typedef {{step?: number, text?: string, at?: string[], value?: unknown}} Setting
 * @typedef {(setting: Setting, byKey?: boolean) => void} Change
 * @typedef {object} Input
 * @property {(shown: {step: number, text?: string}, value: unknown, settled: boolean) => void} show
 * @property {() => void} [pause]
 * @property {() => void} [unknown]  it has moved, and only Python knows to what number
 */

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
  /** Where keys have sent it, until the picture has caught up. @type {number | undefined} */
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

  /** @param {KeyboardEvent} event */
  function press(event) {
    const from = bound ?? track.valueAsNumber;
    const step = stepAfter(event, from, last);
    if (step === undefined) return;
    event.preventDefault();
    if (step === from) return;
    pause();
    change({ step: (bound = step) }, true);
    setTimeout(() => bound === step && (track.value = step), KNOB_WAITS);
  }

  track.addEventListener("keydown", press);
  track.addEventListener("input", () => {
    pause();
    bound = undefined;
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
      if (settled) [track.value, bound] = [step, undefined];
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
