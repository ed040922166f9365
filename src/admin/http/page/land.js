// Has the server load the land in sight, which stays loaded only while it is asked for.

import { hasToken, post } from "./token.js";

/** No farther than this from the middle of the view. */
const RADIUS = 256;
const PAUSE_MS = 2000;

/**
 * @param {import("./view.js").View} view
 * @param {import("./terrain.js").Terrain} terrain
 */
export function keepLandLoaded(view, terrain) {
  let hadGaps = false;
  async function load() {
    hadGaps ||= terrain.hasGaps;
    if (hadGaps && hasToken() && !document.hidden) {
      const { x1, z1, x2, z2 } = view.area();
      const [x, z] = view.columnAt();
      const from = [Math.max(x1, x - RADIUS), 0, Math.max(z1, z - RADIUS)];
      const to = [Math.min(x2, x + RADIUS), 0, Math.min(z2, z + RADIUS)];
      // A view of a gap in the world has nothing to load.
      await post("load", { from, to }).catch(() => {});
    }
    setTimeout(load, PAUSE_MS);
  }
  load();
}
