// The pointer layer as an anywidget. notebook.py joins it to the two scripts that it imports.

import { KNOB_WAITS, mendControls, stepAfter } from "./inputs.js";
import { glass, mount } from "./pointer.js";

/**
 * Send a key's step to Python first, and move the knob afterwards.
 * @param {HTMLElement} root
 * @param {any[]} tracks  the ipywidgets model of each slider
 * @param {AbortSignal} signal
 */
function sendKeysFirst(root, tracks, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const track =
      tracks[
        [...root.querySelectorAll(".lrsvm-slider .noUi-handle")].indexOf(Object(event.target))
      ];
    const step = track && stepAfter(event, track.get("value"), track.get("max"));
    if (step === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    track.set("value", step, { silent: true });
    track.save_changes();
    setTimeout(() => track.trigger("change:value", track, track.get("value"), {}), KNOB_WAITS);
  }
  root.addEventListener("keydown", press, { capture: true, signal });
}

export default {
  /** @param {{model: import("@anywidget/types").AnyModel, el: HTMLElement}} view */
  async render({ model, el }) {
    const life = new AbortController();
    /** @type {string[]} */
    const ids = model.get("ids");
    /** @type {any[]} */
    const [words, ...tracks] = await Promise.all(
      ids.map((id) => model.widget_manager.get_model(id)),
    );

    /** @param {HTMLElement} root */
    function placed(root) {
      mendControls(root, life.signal);
      sendKeysFirst(root, tracks, life.signal);
    }

    const show = mount(el, (report) => model.send(report), life.signal, placed);
    const paint = glass(el);
    function update() {
      const { moving, readout, targets } = model.get("frame");
      paint(moving);
      words.set_state({ value: readout }); // only on the page: Python is not told
      show(targets);
    }
    model.on("change:frame", update);
    update();
    return () => life.abort();
  },
};
