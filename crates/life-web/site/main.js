// Loads the program and the user's files, and joins the two to the page.

import { showAlert } from "./alerts.js";
import { fileServices, listenForDrops, tell } from "./files.js";
import { draw, startDrawing } from "./frames.js";
import { enter, hostImports, json } from "./host.js";
import { inputServices, listenForInput } from "./input.js";
import { hasUnkeptFiles, loadFiles, storeServices } from "./store.js";

const RELOAD = "Reload the page. Your files are kept, and so is the autosave of any work on the world.";

/** @type {Set<string>} Work that would be lost with the page. */
const atRisk = new Set();
/** The message of the program's panic. */
let lastWords = "";

/** @type {Services} */
const pageServices = {
  location: () => json([[...new URLSearchParams(location.search)], location.hash]),
  address: () => location.origin + location.pathname,
  userAgent: () => navigator.userAgent,
  random: () => crypto.getRandomValues(new Uint8Array(8)),
  title: (title) => void (document.title = title),
  log: (line) => console.log(line),
  alert: showAlert,
  panic: (message) => void (lastWords = message),
  ready() {
    document.getElementById("loading")?.remove();
    listenForInput();
    listenForDrops();
  },
  draw: (delay) => draw(Number(delay)),
  atRisk: (work) => void atRisk.add(work),
  safe: (work) => void atRisk.delete(work),
  enterFullScreen: () => void document.documentElement.requestFullscreen?.().catch(() => {}),
  leaveFullScreen: () => void document.exitFullscreen().catch(() => {}),
};

addEventListener("beforeunload", (event) => {
  if (atRisk.size > 0 || hasUnkeptFiles()) event.preventDefault();
});
// To follow a link that differs only in its fragment, a browser would not load the page again.
addEventListener("hashchange", () => location.reload());
addEventListener("stopped", (event) => {
  const { error } = /** @type {ErrorEvent} */ (event);
  console.error(error);
  atRisk.clear();
  // Rust says nothing when it runs out of memory.
  const cause = lastWords || (error instanceof WebAssembly.RuntimeError ? "it may have run out of memory" : error);
  showAlert(`life has stopped: ${cause}\n${RELOAD}`);
});
canvas.addEventListener("webglcontextlost", () =>
  showAlert(`The browser has taken away this page's graphics. ${RELOAD}`),
);

try {
  if (!canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false }))
    throw new Error("WebGL 2 is off or missing");
  const imports = {
    // gl.js is here for its OpenGL. Input, the clipboard and the timing of frames are the page's own.
    env: { ...importObject.env, run_animation_loop: startDrawing },
    host: hostImports({ ...pageServices, ...inputServices, ...fileServices, ...storeServices }),
  };
  const loading = WebAssembly.instantiateStreaming(fetch("life.wasm"), imports);
  const [{ instance }] = await Promise.all([loading, loadFiles(() => tell("Changed"))]);
  wasm_exports = /** @type {Program} */ (/** @type {unknown} */ (instance.exports));
  wasm_memory = wasm_exports.memory;
  enter(wasm_exports.life_start);
} catch (error) {
  showAlert(`life cannot start here: ${error}\nIt needs a current browser, with WebGL 2 and WebAssembly SIMD.`);
}
