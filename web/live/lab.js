// A lab. Until Python has opened it, the main slider and its handles show frames that were drawn at
// build time. Any other move waits, with the picture faded.

import { mendControls } from "../../lrsvm_helpers/live/inputs.js";
import { mount } from "../../lrsvm_helpers/live/pointer.js";
import { control } from "./controls.js";
import { cellsTo, find, findAll, ranCode, showPython, whenNear } from "./parts.js";
import { ask, python, watch } from "./python.js";
import { atPlace, atStep, opening, reel, same } from "./reel.js";
import { screen } from "./screen.js";
import * as store from "./store.js";

/**
 * @typedef {import("./screen.js").Frame} Frame
 * @typedef {import("./controls.js").Setting} Setting
 * @typedef {import("../../lrsvm_helpers/live/pointer.js").Report} Report
 *
 * @typedef {object} Move  for website.py. An empty one asks only for the frame.
 * @property {Record<string, Setting>} [set]
 * @property {Report} [pointer]
 * @property {number | null} [tool]
 * @property {boolean} [reset]
 * @property {boolean} [restore]  first go to the values of the frame on the page
 *
 * @typedef {object} Plan
 * @property {string} main  the slider that the build's frames run along
 * @property {number[]} grips  the handles that move it
 * @property {string[]} frames  their files, wide and narrow
 * @property {number} narrowBelow
 * @property {string[]} uses  the cells of the exercises whose functions it runs
 */

const TRAVELLING = 2; // moves at once, so that Python draws a frame while the page paints the last

/** @param {HTMLElement} root @param {import("./parts.js").About & Plan} about */
export function lab(root, about) {
  const [status, layer] = [find(root, ".lrsvm-status"), find(root, ".lrsvm-picture > div")];
  const rows = findAll(root, ".lrsvm-row");
  const inputs = new Map(
    rows.map((row) => [row.dataset.name, control(row, (to, byKey) => set(row, to, byKey))]),
  );
  const picture = screen(root);
  const { signal } = new AbortController(); // a lab lasts as long as its page
  /** @type {Move[]} */
  const waiting = [];
  /** @type {Promise<Frame[]>[]} */
  const reels = [];
  /** The newest frame to be shown. @type {Frame | undefined} */
  let frame;
  /** @type {ReturnType<typeof mount> | undefined} */
  let lay;
  /** The handle of a drag that began before Python could be told. @type {number | undefined} */
  let held;
  /** @type {(none: Frame[]) => void} */
  let endPreviews;
  /** @type {Promise<Frame[]>} */
  const previewsEnded = new Promise((resolve) => (endPreviews = resolve));
  /** @type {"far" | "near" | "opening" | "live"} */
  let stage = "far";
  let narrow = root.clientWidth < about.narrowBelow;
  let awaited = 0; // frames that have been asked for and are not yet painted
  let answered = 0; // reports of the pointer
  let backdrop = ""; // the last that Python sent
  let code = readersCode();

  function readersCode() {
    return about.uses.map((cell) => ranCode().get(cell) ?? "").join("");
  }

  const canPreview = () => stage !== "live" && !waiting.length;
  const tool = () => JSON.parse(find(root, ".lrsvm-tool[aria-pressed=true]")?.value ?? "0");

  /** @param {HTMLElement} row @param {Setting} to @param {boolean} byKey */
  function set(row, to, byKey = false) {
    const name = String(row.dataset.name);
    const move = { set: { [name]: to }, tool: tool() };
    if (canPreview() && name === about.main && to.step !== undefined)
      return preview(atStep(name, to.step, byKey), move);
    if (stage !== "live" && to.step !== undefined) inputs.get(name)?.unknown?.();
    queue(move);
  }

  /** @param {Report} report */
  function point(report) {
    narrow = report.narrow ?? narrow;
    if (stage !== "live" && "narrow" in report) return preview(same, { pointer: report });
    const handle = "from" in report ? report.handle : held;
    const move = { pointer: report.to ? { ...report, handle } : report, tool: tool() };
    held = stage === "live" ? undefined : handle;
    if (canPreview() && report.to && held !== undefined && about.grips.includes(held))
      return preview(atPlace(held, report.to), move);
    queue(move);
  }

  function reset() {
    for (const input of inputs.values()) input.pause?.();
    forget();
    if (canPreview() && (!code || python.state === "failed")) preview(opening, { reset: true });
    else queue({ reset: true });
  }

  /**
   * Answer a move from the build's frames. Python gets it if they are missing, or come too late.
   * @param {import("./reel.js").Choice} choose
   * @param {Move} [move]
   */
  async function preview(choose, move) {
    awaited += 1;
    mark();
    const coming = (reels[Number(narrow)] ??= reel(about.frames[Number(narrow)]));
    const frames = await Promise.race([previewsEnded, coming]);
    if (frames.length) return show(choose(frames, frame ?? frames[0]), move);
    awaited -= 1;
    if (move) queue(move);
    mark();
  }

  /** A newer setting replaces one that waits, so a slow lab skips frames. @param {Move} move */
  function queue(move) {
    const last = waiting.at(-1)?.set;
    const addsPoint = Object.values({ ...move.set, ...last }).some((setting) => setting.at);
    if (last && move.set && !addsPoint) Object.assign(last, move.set);
    else waiting.push(move);
    send();
  }

  function forget() {
    answered += waiting.splice(0).filter((move) => move.pointer).length;
  }

  function send() {
    const wanted = stage === "near" || (stage === "far" && waiting.length);
    if (wanted && python.state === "ready") open();
    while (stage === "live" && waiting.length && awaited < TRAVELLING) {
      const move = /** @type {Move} */ (waiting.shift());
      awaited += 1;
      // If it fails, the last frame puts the controls back.
      request(move).then((reply) => show(reply ?? frame, move));
    }
    mark();
  }

  async function open() {
    stage = "opening";
    if (await request({ restore: true })) {
      stage = "live";
      endPreviews([]);
      waiting.unshift({ restore: true }); // the reader may have moved on meanwhile
      root.dataset.live = "";
      send();
    } else {
      stage = "far";
      forget();
      preview(same);
    }
  }

  /** @param {Move} move @returns {Promise<Frame | undefined>} */
  async function request(move) {
    try {
      const cells = await cellsTo(about);
      const reply = await ask({ kind: "lab", cells, state: frame?.state ?? {}, narrow, ...move });
      backdrop = reply.backdrop ||= backdrop;
      if (status.hasChildNodes()) tell();
      return reply;
    } catch (error) {
      if (python.state === "failed") return;
      status.textContent = `This lab stopped. ${/** @type {Error} */ (error).message}`;
    }
  }

  /** @param {Frame | undefined} next @param {Move} [move] which it answers */
  async function show(next, move) {
    frame = next;
    const painted = next && (await picture.paint(next));
    awaited -= 1;
    answered += move?.pointer ? 1 : 0;
    if (painted) {
      const settled = waiting.length + awaited === 0;
      for (const [name, input] of inputs) input.show(next.shown[name], next.state[name], settled);
      lay ??= mount(layer, point, signal, () => mendControls(root, signal));
    }
    if (frame) lay?.({ ...frame.targets, answered });
    const handles = findAll(layer, ".lrsvm-handle");
    for (const index of about.grips) handles[index]?.classList.add("lrsvm-grip");
    send();
  }

  function mark() {
    picture.expect(waiting.length + awaited > 0, stage !== "live" && waiting.length > 0);
    if (python.state === "loading") tell();
  }

  /** Say how Python is getting on. If it has failed, turn off what needs it. */
  function tell() {
    const main = canPreview() && rows.find((row) => row.dataset.name === about.main);
    const meanwhile = waiting.length ? "The picture will follow." : "";
    showPython(
      status,
      main ? `The slider “${find(main, "span").textContent}” works now.` : meanwhile,
    );
    for (const row of rows) {
      for (const input of findAll(row, "input, select, button"))
        input.disabled = python.state === "failed" && (row !== main || input.type === "text");
    }
  }

  find(root, ".lrsvm-reset").addEventListener("click", reset);
  if (code) waiting.push({}); // the build's frames are for the course's function
  store.watch(() => {
    const before = code;
    code = readersCode();
    if (code !== before) queue({});
  });
  watch(() => {
    if (python.state === "failed" && waiting.length) {
      forget();
      preview(same);
    }
    tell();
    send();
  });
  whenNear(root, () => {
    if (stage === "far") stage = "near";
    preview(same);
    send();
  });
}
