// The stopwatch of site.py, run in a page of the website. It keeps the same log as watch.js.

/** @type {{pressed: number, released: number, painted: number[]}} */
const log = { pressed: 0, released: 0, painted: [] };
let painting = false;

new MutationObserver((changes) => {
  // A frame's picture and readout change together.
  const frames = changes.some(({ target }) => String(Object(target).className) === "lrsvm-readout");
  if (painting || !frames) return;
  painting = true;
  requestAnimationFrame(() => {
    painting = false;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => log.painted.push(performance.now());
    port2.postMessage("painted");
  });
}).observe(document, { childList: true, subtree: true });

for (const type of ["keydown", "pointerdown"])
  addEventListener(type, (e) => Object.assign(log, { pressed: e.timeStamp, painted: [] }), true);
addEventListener("pointerup", (event) => (log.released = event.timeStamp), true);

/** @type {any} */ (window).settled = async () => {
  do await new Promise((resume) => setTimeout(resume, 40));
  while (painting || document.querySelector("[aria-busy=true]"));
  return log;
};
