// The user's files, and the browser's storage.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { after, test } from "node:test";

import { Site, eventually, resume, write } from "./harness.js";

const site = await Site.start();
after(() => site.stop());

const EMPTY = "?size=20x20&seed=1&paused";
const autosaves = async (tab) => Object.entries(await tab.stored()).filter(([path]) => path.includes("/.autosave/"));

test("files open by picker and by drop, as whatever they are", async (t) => {
  const tab = await site.visit(t, EMPTY);
  await tab.pick(
    write("Planeur é.RLE", "\ufeffx = 3, y = 3, rule = Mine\r\nbo$2bo$3o!"),
    write("mine.ron", '(rule: "B3/S23")'),
  );
  await tab.title(/^Planeur é\.RLE/);

  await tab.drop({ "mine.ron": '(rule: "B36/S23")', "newt.ron": '(name: "newt", step: "forward(1)")' });
  await eventually("the species", async () => "/life/agents/newt.ron" in (await tab.stored()));
  const { rule, population, agents } = resume(await tab.snapshot());
  assert.deepEqual([rule, population, agents], ["B36/S23", 5, { newt: 0 }]);
  assert.equal((await tab.stored())["/life/rules/mine.ron.1.bak"], '(rule: "B3/S23")');
  await tab.press("F4");
  await tab.screenshot("files");
  await tab.press("Escape");

  const huge = write("huge.rle", "");
  truncateSync(huge, 129 << 20);
  await tab.pick(huge);
  await tab.alert(/^huge\.rle is too large/);
});

test("a model that is dropped again with its edited rule keeps its world, and agents come with a world", async (t) => {
  const tab = await site.visit(t, EMPTY);
  const model = '(name: "Plot", rule: "mine", size: (20, 20))';
  const newt = '(name: "newt", step: "forward(1)")';
  await tab.drop({ "plot.ron": model, "mine.ron": '(rule: "B/S012345678")', "extra.rle": "x = 3, y = 1\n3o!" });
  await tab.title(/^plot\.ron/);
  await tab.page.mouse.click(400, 320);
  await tab.drop({ "plot.ron": model, "mine.ron": '(rule: "B8/S012345678")' });
  const reloaded = await eventually("the new rule", async () => {
    const summary = resume(await tab.snapshot());
    return summary.rule.startsWith("B8") && summary;
  });
  assert.equal(reloaded.population, 1);

  await tab.drop({ "list.csv": "species,x,y\nnewt,1,2\n", "newt.ron": newt, "line.rle": "x = 3, y = 1\n3o!" });
  await tab.title(/^line\.rle/);
  assert.deepEqual(resume(await tab.snapshot()).agents, { newt: 1 });
});

test("unsaved work survives a reload, and another tab leaves it alone until then", async (t) => {
  const tab = await site.visit(t, EMPTY);
  await tab.page.mouse.click(400, 320);
  const [[, saved]] = await eventually("the autosave", async () => (await autosaves(tab)).length > 0 && autosaves(tab));
  assert.equal(resume(saved).population, 1);

  const other = await tab.another(EMPTY);
  await other.press("F8");
  assert.equal(resume(await other.snapshot()).population, 0);
  await other.page.close();

  await tab.reload();
  await tab.press("F8");
  assert.deepEqual([resume(await tab.snapshot()).population, tab.questions], [1, 0]);
  await eventually("the saved work to leave no autosave", async () => (await autosaves(tab)).length === 0);
});

test("a rule that is saved in one tab reloads in another", async (t) => {
  const tab = await site.visit(t, EMPTY);
  await tab.drop({ "mine.ron": '(name: "First", rule: "B2/S")' });
  await tab.title(/^First/);
  await (await tab.another(EMPTY)).drop({ "mine.ron": '(name: "Second", rule: "B2/S")' });
  await tab.title(/^Second/);
});

test("a full store says so, and the work can still be downloaded", async (t) => {
  const tab = await site.visit(t, "?size=1x1&paused");
  const session = await tab.context.newCDPSession(tab.page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.address).origin, quotaSize: 50_000 });
  await tab.drop({ "big.rle": `#C ${randomBytes(400_000).toString("base64")}\nx = 3, y = 1\n3o!` });
  await tab.alert(/storage is full, so saves\/big\.rle will be lost/);
  await tab.title(/^big\.rle/);
  assert.equal(resume(await tab.snapshot()).population, 3);
  await tab.screenshot("full");
  await tab.reload();
  assert.equal(tab.questions, 1);
});

test("a blocked store says so, and all else works", async (t) => {
  const prepare = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  };
  const tab = await site.visit(t, EMPTY, { prepare });
  await tab.alert(/blocks storage/);
  await tab.page.mouse.click(400, 320);
  await tab.press("F5", "Shift+N", "F9");
  assert.equal(resume(await tab.snapshot()).population, 1);
});
