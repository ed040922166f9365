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

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export const styled = (tag, className, ...children) => Object.assign(make(tag, ...children), { className });

/**
 * @param {string} text
 * @param {() => void} action
 */
export function button(text, action) {
  const element = Object.assign(make("button", text), { type: "button" });
  element.addEventListener("click", action);
  return element;
}

/**
 * Leaves the same text alone, so that a selection in it stays and a screen reader does not repeat it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Leaves alone the children that are in their place, so that they keep the focus and a click.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function setChildren(parent, children) {
  for (const old of [...parent.children]) if (!children.some((child) => child === old)) old.remove();
  for (const [index, child] of children.entries()) {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  }
}

/** @param {string} colour */
export function dot(colour) {
  const element = styled("span", "dot");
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

/** @param {number} value With a decimal if it is small. */
export const amount = (value) => (value > 0 && value < 9.95 ? String(Number(value.toPrecision(2))) : whole(value));

/** @param {string} text One that begins with a code, and not with a plain word, stays as it is. */
export const capitalised = (text) => text.replace(/^[a-z](?=[a-z]*[,:;]?( |$))/, (letter) => letter.toUpperCase());

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
