// Times runs in a page beside `life run`. It needs scripts/web and cargo build --release.
//
// Each time is that of the run less that of the same options with no generations, and the best of a few.

import assert from "node:assert/strict";
import { join } from "node:path";

import { Site, TARGET, life } from "./harness.js";

process.env.LIFE ??= join(TARGET, "release/life");

const ROUNDS = 3;
const WORKLOADS = {
  "conway 4096²": [{ rule: "B3/S23", size: "4096x4096", random: 0.35 }, 10_000],
  "conway 8192²": [{ rule: "B3/S23", size: "8192x8192", random: 0.35 }, 2_000],
  "gray-scott 200²": [{ open: "gray-scott" }, 50_000],
  "gray-scott 512²": [{ open: "gray-scott", size: "512x512" }, 10_000],
};
/** The back end, and further options. */
const NATIVES = {
  default: ["auto"],
  "AVX2, one thread": ["avx2", "--threads=1"],
  "128 bits, one thread": ["portable", "--threads=1"],
};

/** `run` gives a summary. This gives the seconds too. */
async function timed(run, generations) {
  const clocked = async (count) => {
    const start = performance.now();
    return { summary: (await run(count)).trim(), seconds: (performance.now() - start) / 1000 };
  };
  const [empty, full] = [await clocked(0), await clocked(generations)];
  return { summary: full.summary, empty: empty.seconds, full: full.seconds };
}

const site = await Site.start();
const tab = await site.visit({ after() {} }, "?paused", { viewport: { width: 1280, height: 800 } });
const wanted = ([name]) => process.argv.length < 3 || process.argv.slice(2).some((word) => name.includes(word));
const table = {};
for (const [name, [world, generations]] of Object.entries(WORKLOADS).filter(wanted)) {
  const options = { ...world, seed: 1 };
  const words = Object.entries(options).map(([key, value]) => (key === "open" ? value : `--${key}=${value}`));
  const runners = { page: (gen) => tab.go(`?${new URLSearchParams({ ...options, gen })}`).then(() => tab.summary()) };
  for (const [label, [backend, ...more]] of Object.entries(NATIVES)) {
    runners[label] = (gen) => {
      process.env.LIFE_BACKEND = backend;
      return life("run", ...words, ...more, "--gen", gen, "--json");
    };
  }
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [label, run] of Object.entries(runners)) runs.push({ label, ...(await timed(run, generations)) });
  }
  assert.equal(new Set(runs.map((run) => run.summary)).size, 1, "the runs differ");
  const best = (label, part) => Math.min(...runs.filter((run) => run.label === label).map((run) => run[part]));
  const seconds = (label) => best(label, "full") - best(label, "empty");
  const ratio = (label) => [label, `${seconds(label).toFixed(2)} s, ${(seconds(label) / seconds("page")).toFixed(2)}×`];
  table[name] = { page: `${seconds("page").toFixed(2)} s`, ...Object.fromEntries(Object.keys(NATIVES).map(ratio)) };
}
console.table(table);
await site.stop();
