// Runs in a page: the same bytes as the native program's, and never a frozen page.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { ROOT, SITE, Site, eventually, life, resume } from "./harness.js";

const site = await Site.start();
after(() => site.stop());

const GENERATIONS = 50;
const ronIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(".ron"))
    .map((name) => join(ROOT, folder, name));

/** A page's snapshot ends with the chart of its run, which `life run` does not keep. */
async function assertSameRun(tab, query, ...words) {
  await tab.go(`?${query}&gen=${GENERATIONS}`);
  const run = (...more) => life("run", ...words, "--gen", GENERATIONS, ...more);
  assert.equal(`${await tab.summary()}\n`, run("--json"), query);
  const [snapshot, native] = [await tab.snapshot(), run("--out", "-", "--format", "ron")];
  assert(snapshot.startsWith(native) && /^(\n?\/\/.*\n)*$/.test(snapshot.slice(native.length)), `${query} differs`);
}

const SMALL = { viewport: { width: 640, height: 420 } };

test("every shipped model reaches the native program's bytes", async (t) => {
  const tab = await site.visit(t, "?paused", SMALL);
  const names = ronIn("models").map((path) => basename(path, ".ron"));
  assert(names.length >= 25);
  for (const name of names) await assertSameRun(tab, `open=${name}&seed=31`, name, "--seed", 31);
});

test("so does every frozen and every shipped snapshot", async (t) => {
  const tab = await site.visit(t, "?paused", SMALL);
  const frozen = ronIn("crates/life-sim/tests/fixtures").filter((path) => !path.endsWith("settings.ron"));
  assert(frozen.length >= 22);
  await tab.pick(...frozen);
  await eventually("the files", async () => Object.keys(await tab.stored()).length >= frozen.length);
  for (const path of frozen) await assertSameRun(tab, `open=saves/${basename(path)}`, path);
  for (const name of ["food-chain", "langtons-ant", "sheep-on-life", "wolf-sheep"])
    await assertSameRun(tab, `open=${name}`, name);
});

test("so do HashLife and the kernels that no model uses", async (t) => {
  const tab = await site.visit(t, "?open=gosper-glider-gun&seed=1&gen=2^40", SMALL);
  assert.equal(`${await tab.summary()}\n`, life("run", "gosper-glider-gun", "--seed", 1, "--gen", "2^40", "--json"));
  for (const rule of ["B3/S23", "B2-a/S12", "345/2/4", "R5,C0,M1,S34..58,B34..45,NM", "forest-fire", "LifeHistory"]) {
    const options = { rule, size: "300x200", random: 0.4, seed: 3 };
    await assertSameRun(
      tab,
      new URLSearchParams(options),
      ...Object.entries(options).map(([name, value]) => `--${name}=${value}`),
    );
  }
});

/** Its second generation would take hours. */
const ENDLESS = `(
  size: (200, 200), rule: "B/S", species: [(name: "a", vars: {"n": 0}, step: "if generation > 0 { n = count(c in cells if c.x < x) }")],
  setup: "scatter(a, 500000)",
)`;

test("in the middle of an endless generation the page draws, pauses and saves", async (t) => {
  const tab = await site.visit(t, "?size=9x9", SMALL);
  await tab.drop({ "endless.ron": ENDLESS });
  await tab.title(/^endless\.ron/);
  await tab.frames(120);
  await tab.press("Space");
  assert.equal(resume(await tab.snapshot()).generation, 1);
});

test("a browser that cannot set a task aside runs the same, and gives up an endless generation", async (t) => {
  const tab = await site.visit(t, "?paused", { ...SMALL, prepare: () => delete WebAssembly.Suspending });
  await assertSameRun(tab, "open=predators&seed=31", "predators", "--seed", 31);
  await tab.drop({ "endless.ron": ENDLESS });
  await tab.title(/^endless\.ron/);
  await tab.go("?open=endless&gen=5");
  assert.equal(JSON.parse(await tab.summary()).generation, 1);
});

test("the download is under 5 MB, compressed", (t) => {
  // The page loads none of the licences.
  const names = readdirSync(SITE).filter((name) => name !== "third-party");
  const bytes = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  t.diagnostic(`${bytes} bytes with gzip`);
  assert(bytes < 5_000_000);
});
