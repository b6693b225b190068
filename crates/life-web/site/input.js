// The pointer, fingers, keys and the clipboard, gathered for the next frame. The other side is PageEvent in life-app.

import { closeAlerts, showAlert } from "./alerts.js";
import { draw, drawNow } from "./frames.js";
import { json } from "./host.js";

/** With Ctrl, these stay the browser's: its tabs, its address bar, its zoom and its tools. */
const BROWSER_KEYS = ["tab", "pageup", "pagedown", "l", "t", "n", "w", "q", "i", "j", "+", "=", "-", "0"];
/** Pixels in a line and in a page, for a wheel that counts in those. */
const WHEEL_UNITS = [1, 33, 600];
/** What the text box holds, so that a tablet's keyboard always has something to delete. */
const FILLER = " ";

const isMac = /Mac|iPhone|iPad/.test(navigator.userAgent);
const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("typing"));
/** @type {unknown[]} */
const events = [];
let isTyping = false;

/** @param {unknown[]} more */
function send(...more) {
  events.push(...more);
  draw();
}

/** @param {MouseEvent | KeyboardEvent} event */
function held(event) {
  // Windows reports AltGr as Ctrl with Alt.
  const isPlain = isMac || !event.getModifierState("AltGraph");
  return { shift: event.shiftKey, ctrl: event.ctrlKey && isPlain, alt: event.altKey && isPlain, meta: event.metaKey };
}

/** @param {PointerEvent} event */
function onPointer(event) {
  const [at, { type }] = [[event.clientX, event.clientY], event];
  if (type === "pointerdown") {
    canvas.setPointerCapture(event.pointerId);
    (isTyping ? box : canvas).focus();
  }
  if (event.pointerType !== "touch")
    return send({ Modifiers: held(event) }, { Move: at }, { Buttons: [at, event.buttons & 7] });
  const phase = { pointerdown: "Start", pointermove: "Move", pointerup: "End" }[type] ?? "Cancel";
  send({ Touch: [phase, event.pointerId, at] });
  // A tablet shows its keyboard or its file picker only while it is handling a touch.
  if (type === "pointerup") drawNow();
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const delta = [event.deltaX, event.deltaY].map((part) => part * WHEEL_UNITS[event.deltaMode]);
  send({ Modifiers: held(event) }, { Move: [event.clientX, event.clientY] }, { Wheel: delta });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, code, repeat } = event;
  const [pressed, modifiers, isCharacter] = [event.type === "keydown", held(event), [...key].length === 1];
  // What is being composed comes as text, once it is whole.
  if (event.isComposing || ["Dead", "Process", "Unidentified"].includes(key)) return;
  send({ Modifiers: modifiers });
  const isCommand = isMac ? modifiers.meta : modifiers.ctrl;
  const name = (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
  // For Ctrl+V the browser goes on to send the text.
  if (pressed && (key === "F12" || (isCommand && [...BROWSER_KEYS, "v"].includes(name)))) return;
  event.preventDefault();
  if (pressed && isCommand && ["c", "x"].includes(name)) return send(name === "c" ? "Copy" : "Cut");
  if (pressed && key === "Escape") closeAlerts();
  send({ Key: { key, code, pressed, repeat } });
  if (pressed && isCharacter && !modifiers.ctrl && !modifiers.meta && (isMac || !modifiers.alt)) send({ Text: key });
}

/** @param {string} key */
function tap(key) {
  send(...[true, false].map((pressed) => ({ Key: { key, code: key, pressed, repeat: false } })));
}

/** Passes on what a tablet's keyboard, a dead key or an input method has put into the box. */
function onText() {
  const text = box.value.slice(FILLER.length);
  if (!box.value) tap("Backspace");
  else if (text === "\n") tap("Enter");
  // Where ^ is a dead key, Linux makes 2⁴0 of 2^40.
  else if (text) send({ Text: /^[⁰¹²³⁴-⁹]$/.test(text) ? `^${text.normalize("NFKC")}` : text });
  box.value = FILLER;
}

export function listenForInput() {
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    canvas.addEventListener(type, onPointer);
  }
  canvas.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && send("Leave"));
  canvas.addEventListener("wheel", onWheel, { passive: false });
  // Each would take the keyboard from the text box, or open a menu.
  for (const type of ["mousedown", "touchstart", "contextmenu"]) {
    canvas.addEventListener(type, (event) => event.preventDefault(), { passive: false });
  }
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
  addEventListener("focus", () => send({ Focus: true }));
  addEventListener("blur", () => send({ Focus: false }));
  document.addEventListener("paste", (event) => {
    event.preventDefault();
    closeAlerts();
    send({ Paste: event.clipboardData?.getData("text/plain") ?? "" });
  });
  box.value = FILLER;
  box.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || onText());
  box.addEventListener("compositionend", onText);
  canvas.focus();
}

/** @param {string} text */
async function copy(text) {
  // Only a secure page has the newer interface, and a school's own server may not be one.
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  };
  document.addEventListener("copy", fill, { once: true });
  if (!document.execCommand("copy")) throw new Error("refused");
}

async function paste() {
  try {
    send({ Paste: await navigator.clipboard.readText() });
  } catch {
    showAlert(`The browser did not hand over the clipboard. Press ${isMac ? "Cmd" : "Ctrl"}+V to go on.`);
  }
}

/** @type {Services} */
export const inputServices = {
  input: () =>
    json({ scale: devicePixelRatio, is_full_screen: Boolean(document.fullscreenElement), events: events.splice(0) }),
  copy: (text) =>
    void copy(text).catch(() => showAlert("The browser did not allow copying. Click the page and try again.")),
  paste: () => void paste(),
  /** Takes the place of the text cursor, or nothing when no text box has the keyboard. */
  typing(place) {
    const [x, y] = place.split(" ");
    isTyping = place !== "";
    if (isTyping) box.style.translate = `${x}px ${y}px`;
    (isTyping ? box : canvas).focus({ preventScroll: true });
  },
};
