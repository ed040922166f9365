// Keeps the view and the slice in the address, as #x,z,scale,height, and follows a change to it.

const WRITE_MS = 400;

/**
 * @param {import("./view.js").View} view
 * @param {import("./slice.js").Slice} slice
 */
export function followAddress(view, slice) {
  /** What was last read or written. Any other address is the operator's, and has yet to be read. */
  let known = "";

  function read() {
    known = location.hash;
    const [x, z, scale, top] = known.slice(1).split(",").map(Number.parseFloat);
    if (![x, z].every(Number.isFinite)) return;
    view.moveTo(x, z, Number.isFinite(scale) ? scale : view.scale);
    slice.set(Number.isFinite(top) ? top : undefined);
  }

  function write() {
    const numbers = [view.x.toFixed(1), view.z.toFixed(1), view.scale.toFixed(2)];
    const hash = `#${[...numbers, ...(slice.top === undefined ? [] : [slice.top])]}`;
    if (location.hash !== known || hash === known) return;
    known = hash;
    location.replace(hash);
  }

  read();
  addEventListener("hashchange", () => location.hash === known || read());
  // Browsers refuse an address that changes with every frame.
  setInterval(write, WRITE_MS);
  slice.addEventListener("change", write);
}
