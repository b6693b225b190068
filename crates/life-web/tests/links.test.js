// Addresses: shared links, and the query.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";

import { Site, life, resume } from "./harness.js";

const site = await Site.start();
after(() => site.stop());

const linkTo = (text) => `#world=${deflateSync(text).toString("base64url")}`;
const withGenerations = (link, count) => link.replace("#", `?gen=${count}#`);

test("a class that follows a model's link gets the teacher's run, with the teacher's changes", async (t) => {
  const teacher = await site.visit(t, "?open=predators&seed=5&set=fox_gain=11&gen=7");
  await teacher.summary();
  const link = await teacher.share();
  assert.match(link, /^http:[^?]*#model=[\w-]+$/);
  await teacher.press("Control+K");
  await teacher.screenshot("share");

  const student = await site.visit(t, withGenerations(link, 30));
  const native = life("run", "predators", "--seed", 5, "--set", "fox_gain=11", "--gen", 30, "--json");
  assert.equal(`${await student.summary()}\n`, native);
});

test("a world's link holds what was drawn, and can be followed from the page itself", async (t) => {
  const sender = await site.visit(t, "?rule=meadow&size=30x20&random=0.4&spawn=sheep=20&seed=2&gen=5");
  await sender.summary();
  await sender.drag([300, 300], [500, 400]);
  const [link, sent] = [await sender.share(), resume(await sender.snapshot(), 10)];

  const receiver = await site.visit(t, "?gen=10");
  await receiver.summary();
  await receiver.page.evaluate((hash) => (location.hash = hash), new URL(link).hash);
  assert.deepEqual(JSON.parse(await receiver.summary()), sent);
});

test("a world that is too large gives no link", async (t) => {
  const tab = await site.visit(t, "?size=1000x1000&random=0.5&paused");
  await tab.setClipboard("as it was");
  await tab.press("Control+K");
  await tab.frames(30);
  await tab.screenshot("too-large");
  await tab.press("Enter", "Escape");
  await tab.snapshot();
  assert.equal(await tab.clipboard(), "as it was");
});

test("a bad address is refused in words, which are never markup, and the page opens all the same", async (t) => {
  const markup = '<img src=x onerror="document.title=1">';
  const good = life("run", "glider", "--gen", 0, "--out", "-", "--format", "ron");
  const tab = await site.visit(t, linkTo(good));
  assert.deepEqual(await tab.alerts(), []);
  await tab.go("?open=glider&paused=1#top");
  assert.deepEqual(await tab.alerts(), []);
  for (const [address, expected] of [
    [linkTo(good).slice(0, -20), /cut short/],
    [`#world=${markup}`, /cut short/],
    [`#world=${"A".repeat(70_000)}`, /limit of 60000 characters/],
    [linkTo(" ".repeat(40 << 20)), /unpacks to more than 16 MiB/],
    [linkTo(good.replace("generation: 0", `generation: ${markup}`)), /<img src=x/],
    [`?open=${encodeURIComponent(markup)}`, /<img src=x/],
    ["?open=wolf-shep", /did you mean `wolf-sheep`/],
    ["?size=2e9x2e9&random=0.5", /memory|limit|side/],
    ["?open=glider&sead=1", /unknown option `sead`/],
  ]) {
    await tab.go(address);
    await tab.alert(expected);
    assert.equal(await tab.page.locator("img").count(), 0);
    await tab.title(/ - life$/);
    if (address.startsWith("#") && expected.source.includes("img")) await tab.screenshot("refusal");
  }
});
