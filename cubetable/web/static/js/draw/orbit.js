// Looking round a 3D cube, by dragging it or with the arrow keys.

const DEGREES_A_PIXEL = 0.5;
const DEGREES_A_KEY = 20;
const LEAST_DRAG = 5; // pixels: less is a tap

/** @type {Record<string, number[]>} */
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Returns a function that brings the camera home.
 * @param {HTMLElement} stage
 * @param {{onTap?: (at: number) => void, onMove?: (isAway: boolean) => void}} [listeners]
 */
export function orbit(stage, { onTap, onMove } = {}) {
  let [yaw, pitch] = [0, 0];
  /** @type {{x: number, y: number, target: Element, moved: boolean} | null} */
  let drag = null;

  /** @type {(right: number, down: number) => void} */
  const look = (right, down) => {
    yaw += right;
    pitch = Math.max(-60, Math.min(110, pitch - down));
    stage.style.setProperty("--yaw", `${yaw}deg`);
    stage.style.setProperty("--pitch", `${pitch}deg`);
    onMove?.(yaw !== 0 || pitch !== 0);
  };

  stage.tabIndex = 0;
  stage.role = "application";
  stage.ariaLabel = "The cube in 3D. Drag it, or use the arrow keys, to look round.";
  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    drag = { x: event.clientX, y: event.clientY, target: /** @type {Element} */ (event.target), moved: false };
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!drag || (!drag.moved && Math.hypot(x - drag.x, y - drag.y) < LEAST_DRAG)) return;
    look((x - drag.x) * DEGREES_A_PIXEL, (y - drag.y) * DEGREES_A_PIXEL);
    drag = { ...drag, x, y, moved: true };
  });
  stage.addEventListener("pointerup", () => {
    const at = drag?.moved ? null : drag?.target.closest("[data-at]")?.getAttribute("data-at");
    if (at) onTap?.(Number(at));
    drag = null;
  });
  stage.addEventListener("pointercancel", () => {
    drag = null;
  });
  stage.addEventListener("keydown", (event) => {
    // After a drag the cube has the focus too, but then the arrow keys should still step through the turns.
    if (!KEYS[event.key] || stage.dataset.dragged) return;
    event.preventDefault();
    look(KEYS[event.key][0] * DEGREES_A_KEY, KEYS[event.key][1] * DEGREES_A_KEY);
  });
  stage.addEventListener("focus", () => {
    stage.dataset.dragged = drag ? "yes" : "";
  });
  return () => look(-yaw, pitch);
}
