// Keys and clicks on a lab's controls, in a notebook and on the website.

/**
 * For how many milliseconds a knob that a key has moved may wait for its picture. A browser paints
 * once in each of the screen's frames, so a knob painted at once would hold the picture back.
 */
export const KNOB_WAITS = 30;

/**
 * The step to which a key takes a slider, if it is one of a slider's keys.
 * @param {KeyboardEvent} event
 * @param {number} from
 * @param {number} last
 */
export function stepAfter({ key, altKey, ctrlKey, metaKey }, from, last) {
  const page = Math.ceil(last / 10);
  const on = Object.entries({ ArrowRight: 1, ArrowUp: 1, PageUp: page, End: last });
  const back = Object.entries({ ArrowLeft: -1, ArrowDown: -1, PageDown: -page, Home: -last });
  const stride = new Map([...on, ...back]).get(key);
  if (stride && !altKey && !ctrlKey && !metaKey) return Math.max(0, Math.min(last, from + stride));
}

/**
 * What ipywidgets leaves undone: a click on a track gives the slider the arrow keys, a click on a
 * number selects it, and a screen reader hears the number in place of the count of steps.
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function mendControls(root, signal) {
  const options = { capture: true, signal };
  const knob = ".noUi-handle, .ui-slider-handle";
  /** The box in which a further click places the caret. @type {HTMLElement | null} */
  let editing = null;

  /** @param {Event} event */
  function press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target instanceof HTMLInputElement && target.type === "text" && target !== editing) {
      event.preventDefault();
      target.focus();
      target.select();
      editing = target;
    }
    const grip = target.closest(".slider-container")?.querySelector(knob);
    // Later, since the notebook takes the focus for its cell during this event.
    if (grip instanceof HTMLElement) setTimeout(() => grip.focus({ preventScroll: true }));
    // Python pauses too, but a step that is already on its way would undo the reset.
    if (target.closest(".lrsvm-reset")) {
      for (const icon of root.querySelectorAll(".lrsvm-play .fa-pause"))
        icon.parentElement?.click();
    }
  }

  function name() {
    for (const row of root.querySelectorAll(".lrsvm-slider")) {
      const grip = row.querySelector(knob);
      grip?.setAttribute("aria-label", row.querySelector("label")?.textContent ?? "");
      grip?.setAttribute("aria-valuetext", row.querySelector("input")?.value ?? "");
    }
    for (const button of root.querySelectorAll(".lrsvm-play button")) {
      const stops = button.querySelector(".fa-stop");
      button.setAttribute("title", stops ? "Back to the start" : "Play or pause");
    }
  }

  root.addEventListener("mousedown", press, options);
  for (const end of ["change", "focusout"])
    root.addEventListener(end, () => (editing = null), options);
  root.addEventListener("focusin", name, options);
  root.addEventListener("keyup", () => setTimeout(name, 200), options);
  name();
}
