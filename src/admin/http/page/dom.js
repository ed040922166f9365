// Everything reaches the page as text through these, so markup in a name is never parsed.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`The page lacks #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/** @param {string} colour */
export function dot(colour) {
  const element = Object.assign(make("span"), { className: "dot" });
  element.style.background = colour;
  return element;
}

/**
 * A context for one frame, cleared, that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** @param {string} code */
export const shortCode = (code) => code.replace(/^game:/, "");

/** @param {number} value */
export const whole = (value) => Math.round(value).toLocaleString("en");

let messageTimer = 0;

/** @param {unknown} error */
export function complain(error) {
  const message = part("message");
  message.textContent = error instanceof Error ? error.message : String(error);
  message.hidden = false;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (message.hidden = true), 6000);
}
