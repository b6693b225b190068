// The window's tools, in a page.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Site, eventually, life, resume, write } from "./harness.js";

const site = await Site.start();
after(() => site.stop());

/** A world of 20 by 20 cells fills the room round this point. */
const [X, Y] = [412, 335];
const EMPTY = "?size=20x20&seed=1&paused";
const GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";

test("what is drawn and placed is downloaded, and the native program resumes it", async (t) => {
  const tab = await site.visit(t, EMPTY);
  await tab.drag([X - 100, Y + 10], [X + 100, Y + 10]);
  await tab.press("2");
  await tab.page.mouse.click(X, Y - 100);
  const drawn = await tab.snapshot();
  const { population, bounds, agents } = resume(drawn);
  assert(population >= 6 && population === bounds.width && bounds.height === 1, `${population} cells`);
  assert.deepEqual(agents, { sheep: 1 });

  await tab.press("n", "n", "n", "n", "n", "b", "b");
  const later = await tab.snapshot();
  assert(later.startsWith(life("run", write("drawn.ron", drawn), "--gen", 3, "--out", "-", "--format", "ron")));
});

test("a drag that is released outside the page ends there", async (t) => {
  const tab = await site.visit(t, EMPTY);
  await tab.drag([X, Y + 10], [-50, Y + 10]);
  await tab.page.mouse.move(X, Y - 150, { steps: 3 });
  assert.equal(resume(await tab.snapshot()).bounds.height, 1);
});

test("a rule that is typed and saved runs at once, and is still there after a reload", async (t) => {
  const tab = await site.visit(t, "?rule=conway&size=20x20&paused");
  await tab.press("e", "Control+A");
  await tab.page.keyboard.type('(rule: "B36/S23") // ');
  await tab.page.keyboard.insertText("é^ж");
  await tab.screenshot("editor");
  await tab.press("Control+S");
  await tab.title(/^my-conway/);
  const path = "/life/rules/my-conway.ron";
  assert.equal(await eventually("the file", async () => (await tab.stored())[path]), '(rule: "B36/S23") // é^ж');

  await tab.go("?rule=my-conway&size=20x20&gen=0");
  assert.equal(JSON.parse(await tab.summary()).rule, "B36/S23");
  assert.equal(tab.questions, 0);
  await tab.press("e", "x");
  await tab.reload();
  assert.equal(tab.questions, 1, "it asks before unsaved text is lost");
});

test("the clipboard takes and gives patterns", async (t) => {
  const tab = await site.visit(t, EMPTY);
  await tab.setClipboard(GLIDER);
  await tab.page.mouse.move(X, Y);
  await tab.press("Control+V", "Enter");
  await tab.setClipboard("");
  await tab.press("Control+A", "Control+C");
  assert.match(await eventually("the copy", () => tab.clipboard()), /\nbo\$2bo\$3o!/);

  await tab.setClipboard("x = 3, y = 1, rule = B36/S23\n3o!");
  await tab.press("Control+Shift+O");
  await tab.title(/^B36\/S23/);
});

test("pictures and tables leave by download", async (t) => {
  const tab = await site.visit(t, "?open=wolf-sheep&seed=31&gen=300");
  await tab.summary();
  const png = await tab.download(() => tab.press("Control+E", "Enter"));
  assert.deepEqual([png.name, png.bytes.toString("latin1", 1, 4)], ["world.png", "PNG"]);
  assert(png.bytes.length > 10_000, "it is not blank");
  assert.deepEqual(
    Object.keys(await tab.stored()).filter((path) => path.includes("world")),
    [],
  );
  await tab.press("Escape");
  await tab.screenshot("desktop");
});

test("on a tablet a finger draws, and two zoom and draw nothing", async (t) => {
  const tablet = { viewport: { width: 820, height: 1100 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
  const tab = await site.visit(t, EMPTY, tablet);
  const session = await tab.context.newCDPSession(tab.page);
  const touch = async (...moments) => {
    for (const [index, fingers] of [...moments, []].entries()) {
      const type = index === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
      const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
      await tab.frames(2);
    }
  };
  const [x, y] = [272, 545];
  const stroke = (y) => touch([[x - 100, y]], [[x, y]], [[x + 100, y]]);
  const apart = (by) => [
    [x - by, y],
    [x + by, y],
  ];

  await stroke(y);
  const before = resume(await tab.snapshot()).population;
  await touch(apart(40), apart(60), apart(80));
  assert.equal(resume(await tab.snapshot()).population, before);
  await stroke(y + 200);
  const added = resume(await tab.snapshot()).population - before;
  assert(before >= 8 && Math.abs(added - before / 2) <= 1.5, `${before} cells, and then ${added} at twice the size`);

  await tab.go("?open=wolf-sheep&seed=31&gen=300");
  await tab.summary();
  await tab.frames();
  await tab.screenshot("tablet");
});

test("the gallery draws its pictures, and a click runs an example", async (t) => {
  const tab = await site.visit(t, "?paused");
  const colours = async () => {
    const { data, width } = await tab.screenshot("gallery");
    const row = data.subarray(4 * (310 * width + 800), 4 * (310 * width + 920));
    return new Set(row.filter((_, index) => index % 4 === 1)).size;
  };
  await eventually("a picture", async () => (await colours()) > 4);
  const first = await tab.page.title();
  await tab.page.mouse.click(860, 310);
  await eventually("another world", async () => (await tab.page.title()) !== first);
});
