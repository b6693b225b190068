// The built site on a server of its own, headless Chromium, and the native program to compare with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const SITE = join(TARGET, "web");
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const PATIENCE = 60_000;

const scratch = mkdtempSync(join(tmpdir(), "life-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Writes a file, and gives its path. */
export function write(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** What the native program prints, in an empty home. */
export function life(...words) {
  const program = process.env.LIFE ?? join(TARGET, "debug/life");
  const options = { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "pipe"] };
  return execFileSync(program, [...words.map(String), "--home", join(scratch, "home")], options);
}

/** The native program's summary of a saved world, so many generations on. */
export function resume(snapshot, generations = 0) {
  return JSON.parse(life("run", write("resumed.ron", snapshot), "--gen", generations, "--json"));
}

export async function eventually(what, check) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(30)) {
    const found = await check();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail("put Chromium on PATH, or name it in CHROMIUM");
}

export class Site {
  static async start() {
    assert(existsSync(SITE), "run scripts/web first");
    const server = createServer((request, response) => {
      const { pathname } = new URL(request.url, "http://localhost");
      const file = join(SITE, pathname === "/" ? "index.html" : pathname);
      if (!existsSync(file)) return response.writeHead(404).end();
      response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "text/plain" }).end(readFileSync(file));
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
    const browser = await chromium.launch({ executablePath: findChromium(), args });
    return Object.assign(new Site(), { server, browser, address: `http://127.0.0.1:${server.address().port}/` });
  }

  async stop() {
    await this.browser.close();
    this.server.close();
  }

  /** A user with empty storage, on a page. `prepare` runs in the page before its own scripts. */
  async visit(test, path, { prepare, ...options } = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await this.browser.newContext({ viewport: { width: 1100, height: 700 }, permissions, ...options });
    if (prepare) await context.addInitScript(prepare);
    const tab = await Tab.open(context, this.address, path);
    test.after(async () => {
      await context.close();
      assert.deepEqual(tab.errors, []);
    });
    return tab;
  }
}

class Tab {
  logs = [];
  errors = [];
  /** How often the browser has asked before leaving. */
  questions = 0;

  static async open(context, address, path) {
    const tab = Object.assign(new Tab(), { context, address, page: await context.newPage() });
    tab.page.setDefaultTimeout(PATIENCE);
    tab.page.on("console", (message) => {
      if (message.type() === "log") tab.logs.push(message.text());
      if (message.type() === "error") tab.errors.push(message.text());
    });
    tab.page.on("pageerror", (error) => tab.errors.push(String(error)));
    // Playwright catches pickers only from a moment after the first listener is added, and a key can be quicker.
    tab.page.on("filechooser", () => {});
    tab.page.on("dialog", (dialog) => {
      tab.questions += 1;
      dialog.accept();
    });
    await tab.go(path);
    return tab;
  }

  another(path) {
    return Tab.open(this.context, this.address, path);
  }

  async go(path) {
    await this.page.goto("about:blank");
    await this.page.goto(new URL(path, this.address).href);
    await this.ready();
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  async ready() {
    await this.page.locator("#loading").waitFor({ state: "detached" });
    await this.frames();
  }

  frames(count = 4) {
    return this.page.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.frames();
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 4 });
    await this.page.mouse.up();
    await this.frames();
  }

  /** The line that `gen` logs. */
  summary() {
    return eventually("the summary", () => this.logs.shift());
  }

  alerts() {
    return this.page.locator("#alerts p").allTextContents();
  }

  alert(pattern) {
    return eventually(`an alert like ${pattern}`, async () => (await this.alerts()).find((text) => pattern.test(text)));
  }

  title(pattern) {
    return eventually(`a title like ${pattern}`, async () => pattern.test(await this.page.title()));
  }

  /** The name and the bytes of what `act` makes the browser download. */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async snapshot() {
    return (await this.download(() => this.press("Control+Shift+S", "Enter"))).bytes.toString();
  }

  async pick(...files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control+O")]);
    await chooser.setFiles(files);
  }

  /** Takes names and texts. */
  drop(files) {
    return this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      Object.entries(files).forEach(([name, text]) => dataTransfer.items.add(new File([text], name)));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, files);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  setClipboard(text) {
    return this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  }

  /** The link that the Share dialog copies. */
  async share() {
    await this.setClipboard("");
    await this.press("Control+K");
    return eventually("the link", async () => {
      await this.press("Enter");
      return this.clipboard();
    });
  }

  /** The texts in the browser's storage, by path. */
  stored() {
    return this.page.evaluate(async () => {
      const answer = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
      const store = (await answer(indexedDB.open("life"))).transaction("files").objectStore("files");
      const [paths, files] = await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]);
      return Object.fromEntries(paths.map((path, index) => [path, new TextDecoder().decode(files[index].bytes)]));
    });
  }

  /** Keeps a picture in target/web-screenshots/ for a person to look at, and gives its pixels. */
  async screenshot(name) {
    mkdirSync(join(TARGET, "web-screenshots"), { recursive: true });
    return PNG.sync.read(await this.page.screenshot({ path: join(TARGET, "web-screenshots", `${name}.png`) }));
  }
}
