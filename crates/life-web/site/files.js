// Files on their way between the user's device and the program.

import { showAlert } from "./alerts.js";
import { draw } from "./frames.js";
import { json } from "./host.js";
import { takeForDownload } from "./store.js";

/** @type {unknown[]} For the program's next frame. */
const news = [];
/** @type {Uint8Array[]} The bytes of the files that the news names. */
const arrived = [];
let mostBytes = 0;

/** @param {unknown} item */
export function tell(item) {
  news.push(item);
  draw();
}

/** @param {"Picked" | "Dropped"} how @param {File[]} files */
async function receive(how, files) {
  /** @type {[string, Uint8Array][]} */
  const read = [];
  let room = mostBytes;
  for (const file of files) {
    if (file.size > room) {
      showAlert(
        `${file.name} is too large: a page takes ${mostBytes >> 20} MiB at a time. The desktop program takes more.`,
      );
      continue;
    }
    room -= file.size;
    try {
      read.push([file.name, new Uint8Array(await file.arrayBuffer())]);
    } catch {
      showAlert(`${file.name} cannot be read. If it is a folder, drop the files that are in it.`);
    }
  }
  arrived.push(...read.map(([, bytes]) => bytes));
  tell({ [how]: read.map(([name]) => name) });
}

const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
picker.onchange = () => {
  receive("Picked", [...(picker.files ?? [])]);
  // So that the same file can be chosen again.
  picker.value = "";
};

export function listenForDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    receive("Dropped", [...(event.dataTransfer?.files ?? [])]);
  });
}

/** @type {Services} */
export const fileServices = {
  limitFiles: (bytes) => void (mostBytes = Number(bytes)),
  news: () => json(news.splice(0)),
  takeFile: () => arrived.shift(),
  pick: () => picker.click(),
  download(path) {
    const bytes = takeForDownload(path);
    if (!bytes) return;
    // With this type a browser neither shows the file nor adds to its name.
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: path.slice(path.lastIndexOf("/") + 1) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};
