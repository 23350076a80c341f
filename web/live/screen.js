// Puts a lab's frames on the page. Both layers and the readout change together.

import { glass } from "../../lrsvm_helpers/live/pointer.js";
import { find } from "./parts.js";

/**
 * @typedef {object} Frame  as website.py makes it
 * @property {string} backdrop  an address
 * @property {string} moving  an SVG
 * @property {string} readout  HTML, in which Python has escaped all text
 * @property {Record<string, unknown>} state
 * @property {Record<string, {step: number, text?: string}>} shown
 * @property {import("../../lrsvm_helpers/live/pointer.js").Targets} targets
 */

const FADE_AFTER = 250; // ms without the frame that was asked for

/**
 * Not `decode()`, which can wait for the page's next frame.
 * @param {string} src
 * @param {string} alt
 * @returns {Promise<HTMLImageElement>}
 */
function loaded(src, alt) {
  return new Promise((resolve, onerror) => {
    const image = new Image();
    Object.assign(image, { alt, decoding: "sync", onload: () => resolve(image), onerror, src });
  });
}

/** @param {HTMLElement} root */
export function screen(root) {
  const [picture, readout] = [find(root, ".lrsvm-picture"), find(root, ".lrsvm-readout")];
  const description = find(picture, "img").alt;
  const opening = picture.children[1];
  const draw = glass(find(picture, "div"));
  let [asked, painted, lost] = [0, 0, false];
  /** @type {{src: string, image: Promise<HTMLImageElement>} | undefined} */
  let backdrop;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let fading;

  /** @param {boolean} faded */
  function fade(faded) {
    clearTimeout(fading);
    fading = undefined;
    root.classList.toggle("lrsvm-behind", faded || lost);
  }

  return {
    /** False if a newer frame got there first, or this one could not be fetched. @param {Frame} frame */
    async paint(frame) {
      const turn = ++asked;
      if (lost || backdrop?.src !== frame.backdrop)
        backdrop = { src: frame.backdrop, image: loaded(frame.backdrop, description) };
      const image = await backdrop.image.catch(() => undefined);
      if (turn < painted) return false;
      [painted, lost] = [turn, !image];
      fade(false);
      if (!image) return false;
      if (picture.children[0] !== image) picture.children[0].replaceWith(image);
      opening.remove();
      draw(frame.moving);
      picture.classList.toggle("lrsvm-narrow", frame.targets.narrow);
      readout.innerHTML = frame.readout;
      return true;
    },

    /**
     * Say whether another frame is due. The picture fades unless that comes soon.
     * @param {boolean} due
     * @param {boolean} late  it is known that it will not
     */
    expect(due, late) {
      root.setAttribute("aria-busy", String(due));
      if (late || !due) fade(late);
      else fading ??= setTimeout(fade, FADE_AFTER, true);
    },
  };
}
