// The user's files. All are in memory, since the program cannot wait for one, and IndexedDB keeps them between visits.

import { showAlert } from "./alerts.js";
import { json, wakeTasks } from "./host.js";

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, time: number }} StoredFile */

/** Files outside it are only on their way to a download. */
const HOME = "/life/";
const ADVICE = "Download what you want to keep, from File, Your files.";

/** @type {Map<string, StoredFile>} */
const files = new Map();
/** @type {Map<string, "waiting" | "refused">} The files that the browser does not have. */
const unkept = new Map();
/** @type {Set<string>} Since the program last asked. */
const changed = new Set();
/** @type {Set<string | undefined>} */
let lockedByOthers = new Set();
/** @type {IDBDatabase | undefined} */
let database;
const otherTabs = new BroadcastChannel("life files");

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answerOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {() => void} onChange Called when another tab has changed a file. */
export async function loadFiles(onChange) {
  try {
    const opening = indexedDB.open("life", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    const opened = await answerOf(opening);
    const store = opened.transaction("files").objectStore("files");
    const [paths, stored] = await Promise.all([answerOf(store.getAllKeys()), answerOf(store.getAll())]);
    paths.forEach((path, index) => files.set(String(path), stored[index]));
    lockedByOthers = new Set((await navigator.locks?.query())?.held?.map((lock) => lock.name));
    database = opened;
  } catch {
    showAlert(
      `This browser blocks storage for this page, so your files and the autosave will be lost when it closes. ${ADVICE}`,
    );
  }
  otherTabs.onmessage = ({ data: [path, file] }) => {
    note(path, file);
    onChange();
  };
}

/** @param {string} path @param {StoredFile | undefined} file */
function note(path, file) {
  if (file) files.set(path, file);
  else files.delete(path);
  unkept.delete(path);
  changed.add(path);
  wakeTasks();
}

/** @param {string} path */
function isHidden(path) {
  return path.includes("/.");
}

/** Writes a file or, with none, deletes it. @param {string} path @param {StoredFile} [file] */
async function change(path, file) {
  note(path, file);
  if (!path.startsWith(HOME)) return;
  if (!isHidden(path)) otherTabs.postMessage([path, file]);
  if (file) unkept.set(path, database ? "waiting" : "refused");
  if (!database) return;
  try {
    const writing = database.transaction("files", "readwrite");
    const store = writing.objectStore("files");
    if (file) store.put(file, path);
    else store.delete(path);
    await new Promise((resolve, reject) => {
      writing.oncomplete = resolve;
      writing.onabort = () => reject(writing.error);
      writing.commit();
    });
    if (files.get(path) === file) unkept.delete(path);
    if (!file) retry();
  } catch (error) {
    if (file && files.get(path) === file) refuse(path, error);
  }
}

/** Files that have been reported as not kept. The autosave would otherwise be, every second. */
const reported = new Set();

/** @param {string} path @param {unknown} error */
function refuse(path, error) {
  unkept.set(path, "refused");
  const what = !isHidden(path)
    ? path.slice(HOME.length)
    : path.includes(".autosave")
      ? "the autosave"
      : "your settings";
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "The browser's storage is full" : "The browser's storage has failed";
  if (!reported.has(path))
    showAlert(`${cause}, so ${what} will be lost when this page closes. ${ADVICE} Deleting files there makes room.`);
  if (isHidden(path)) reported.add(path);
}

/** There may be room now. */
function retry() {
  for (const [path, state] of [...unkept]) {
    if (state === "refused") change(path, files.get(path));
  }
}

/** Whether work would be lost with the page. The remembered settings are not work. */
export function hasUnkeptFiles() {
  return [...unkept.keys()].some((path) => !path.endsWith("/.remembered.ron"));
}

/** The bytes for a download, after which an export is forgotten. @param {string} path */
export function takeForDownload(path) {
  const bytes = files.get(path)?.bytes;
  if (!path.startsWith(HOME)) files.delete(path);
  return bytes;
}

/** @type {Services} */
export const storeServices = {
  has: (path) => (files.has(path) ? "" : undefined),
  read: (path) => files.get(path)?.bytes,
  write: (path, bytes) => void change(path, { bytes: bytes.slice(), time: Date.now() }),
  remove: (path) => void change(path),
  list(folder) {
    const inside = [...files].filter(([path]) => path.startsWith(folder.replace(/\/?$/, "/")));
    const newestFirst = inside.sort(([, one], [, other]) => other.time - one.time);
    return newestFirst.map(([path]) => path).join("\n");
  },
  describe() {
    const own = [...files].filter(([path]) => path.startsWith(HOME));
    return json(
      own.map(([path, { bytes }]) => ({ path, bytes: bytes.length, is_kept: unkept.get(path) !== "refused" })),
    );
  },
  changes() {
    const paths = [...changed].join("\n");
    changed.clear();
    return paths;
  },
  lock(path) {
    if (lockedByOthers.has(path)) return undefined;
    // It is held until the page goes. Only a secure page has locks.
    if (database) navigator.locks?.request(path, () => new Promise(() => {}));
    return "";
  },
};
