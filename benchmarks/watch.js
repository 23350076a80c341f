// The stopwatch of sliders.py, run in JupyterLab's page. It notes when a key or the mouse goes down,
// when each answer has been painted, and how many bytes the kernel sends.

const page = /** @type {any} */ (window);
const panel = page.jupyterapp.shell.currentWidget;
const kernel = panel.sessionContext.session.kernel;
const log = { pressed: 0, released: 0, painted: [0], pictures: 0, bytes: 0 };
let readout = "";
let [painting, pictured, updated, heard, unpainted] = [false, false, false, 0, 0];

/** Answers that arrive before the same paint are one frame. */
function arrived() {
  heard = performance.now();
  if (painting) return;
  painting = true;
  unpainted += 1;
  requestAnimationFrame(() => {
    painting = false;
    const afterPaint = new MessageChannel();
    afterPaint.port1.onmessage = () => {
      log.painted.push(performance.now());
      unpainted -= 1;
    };
    afterPaint.port2.postMessage(0);
  });
}

function pictureArrived() {
  log.pictures += 1;
  arrived();
}

/** @param {Event} event */
function begin(event) {
  Object.assign(log, { pressed: event.timeStamp, painted: [], pictures: 0, bytes: 0 });
  heard = event.timeStamp + 300;
}

addEventListener("keydown", begin, true);
addEventListener("pointerdown", begin, true);
addEventListener("pointerup", (event) => (log.released = event.timeStamp), true);
panel.node.addEventListener("load", pictureArrived, true);
const markup = /** @type {any} */ (
  Object.getOwnPropertyDescriptor(ShadowRoot.prototype, "innerHTML")
);
Object.defineProperty(ShadowRoot.prototype, "innerHTML", {
  set(svg) {
    markup.set.call(this, svg); // this is how the pointer layer shows a picture
    if (this.host.matches(".lrsvm-glass")) pictureArrived();
  },
});
const canvas = /** @type {any} */ (CanvasRenderingContext2D.prototype);
const drawImage = canvas.drawImage;
canvas.drawImage = function (/** @type {unknown[]} */ ...given) {
  drawImage.apply(this, given); // this is how ipympl shows a picture
  pictureArrived();
};
kernel._ws.addEventListener("message", (/** @type {MessageEvent} */ { data }) => {
  log.bytes += data.byteLength ?? data.length;
});

// Once a fit has frozen, a move is answered by new numbers with no new picture.
kernel.iopubMessage.connect((/** @type {unknown} */ _, /** @type {any} */ message) => {
  const { data, execution_state: state } = message.content;
  heard = performance.now();
  pictured ||= message.buffers?.length > 0 || message.header.msg_type === "display_data";
  if (data?.state?.frame) {
    if (data.state.frame.readout !== readout) arrived();
    [pictured, readout] = [true, data.state.frame.readout];
  }
  updated ||= data?.method === "update" && "value" in data.state;
  if (state === "idle" && updated && !pictured) arrived();
  if (state) pictured = updated = false;
});

/** The requests that the kernel has not finished. Its status does not show the brief ones. */
const open = new Set();
kernel.anyMessage.connect((/** @type {unknown} */ _, /** @type {any} */ { msg, direction }) => {
  if (direction === "send") open.add(msg.header.msg_id);
  else if (msg.content.execution_state === "idle") open.delete(msg.parent_header.msg_id);
});

/** The log, once all has been quiet for a moment. */
page.settled = async () => {
  while (unpainted || open.size || performance.now() - heard < 70) {
    await new Promise((resume) => setTimeout(resume, 35));
  }
  return log;
};
