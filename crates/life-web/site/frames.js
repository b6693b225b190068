// When the program draws. A page on which nothing changes does no work.

import { LONGEST_DELAY, enter } from "./host.js";

let hasCanvas = false;
let isRequested = false;
let timer = 0;
let timerDue = Infinity;

export function drawNow() {
  enter(() => {
    if (!hasCanvas) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(1, Math.round(side * devicePixelRatio)),
    );
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      wasm_exports.resize(width, height);
    }
    wasm_exports.frame();
  });
}

/** Asks for a frame, after so many milliseconds at the latest. */
export function draw(delay = 0) {
  if (delay > 0) return drawLater(delay);
  if (isRequested) return;
  isRequested = true;
  requestAnimationFrame(() => {
    isRequested = false;
    drawNow();
  });
}

/** A frame asks again for any later one that it still needs, so only the earliest is kept. @param {number} delay */
function drawLater(delay) {
  const due = performance.now() + delay;
  if (due >= timerDue || delay > LONGEST_DELAY) return;
  clearTimeout(timer);
  timerDue = due;
  timer = setTimeout(() => {
    timerDue = Infinity;
    draw();
  }, delay);
}

export function startDrawing() {
  hasCanvas = true;
  // The window's event also comes when only the screen's scale has changed.
  addEventListener("resize", () => draw());
  document.addEventListener("fullscreenchange", () => draw());
  draw();
}
