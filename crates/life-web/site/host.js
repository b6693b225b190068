// The program's clock, its tasks and its way to the page's services. The other side is the crate life-host.

/** The longest delay that a timer takes, in milliseconds. */
export const LONGEST_DELAY = 2 ** 31 - 1;

/** JSON that Rust can read, which half a surrogate pair would not be. @param {unknown} value */
export function json(value) {
  return JSON.stringify(value, (_, part) => (typeof part === "string" ? part.toWellFormed() : part));
}

/** @type {(() => void)[]} */
const waiting = [];
const turns = new MessageChannel();
turns.port1.onmessage = () => waiting.shift()?.();

/** Does work after whatever the browser has waiting. A timer would add milliseconds. @param {() => void} work */
function soon(work) {
  waiting.push(work);
  turns.port2.postMessage(null);
}

let hasStopped = false;

/** Runs the program's code, unless it has failed: its memory may then be in any state. @param {() => unknown} work */
export async function enter(work) {
  try {
    if (!hasStopped) await work();
  } catch (error) {
    hasStopped = true;
    dispatchEvent(new ErrorEvent("stopped", { error }));
  }
}

/** @type {Map<number, number | "now">} For each task with a step planned, its timer. */
const planned = new Map();

/** @param {number} task @param {number} delay */
function schedule(task, delay) {
  const earlier = planned.get(task);
  if (earlier === "now") return;
  clearTimeout(earlier);
  const step = () => {
    planned.delete(task);
    enter(() => (WebAssembly.Suspending ? stepOnOwnStack(task) : wasm_exports.host_step(task, false)));
  };
  planned.set(task, delay > 0 ? setTimeout(step, Math.min(Math.ceil(delay), LONGEST_DELAY)) : "now");
  if (delay <= 0) soon(step);
}

// The browser sets a task's calls aside, but not the stack that Rust keeps in its own memory. So each step has one.
/** @type {number[]} */
const spareStacks = [];
let pageStack = 0;
let resumedStack = 0;

/** @param {number} task */
async function stepOnOwnStack(task) {
  const [pointer, stack] = [wasm_exports.__stack_pointer, spareStacks.pop() ?? wasm_exports.host_new_stack()];
  pageStack ||= pointer.value;
  pointer.value = stack;
  await WebAssembly.promising(wasm_exports.host_step)(task, true);
  pointer.value = pageStack;
  spareStacks.push(stack);
}

async function suspend() {
  const own = wasm_exports.__stack_pointer.value;
  wasm_exports.__stack_pointer.value = pageStack;
  await new Promise((resolve) => soon(() => enter(() => resolve(undefined))));
  resumedStack = own;
}

export function wakeTasks() {
  soon(() => enter(() => wasm_exports?.host_wake_all()));
}

/** What the program imports. @param {Services} services @returns {WebAssembly.ModuleImports} */
export function hostImports(services) {
  const [decoder, encoder] = [new TextDecoder("utf-8", { ignoreBOM: true }), new TextEncoder()];
  /** @type {Uint8Array | undefined | void} */
  let answer;
  return {
    milliseconds: () => performance.now(),
    schedule,
    suspend: WebAssembly.Suspending ? new WebAssembly.Suspending(suspend) : suspend,
    resume: () => (wasm_exports.__stack_pointer.value = resumedStack),
    request(/** @type {number} */ address) {
      const parts = new Uint32Array(wasm_memory.buffer, address, 6);
      const [name, text, bytes] = [0, 2, 4].map((at) => new Uint8Array(wasm_memory.buffer, parts[at], parts[at + 1]));
      const given = services[decoder.decode(name)](decoder.decode(text), bytes);
      answer = typeof given === "string" ? encoder.encode(given) : given;
      return answer instanceof Uint8Array ? answer.length : -1;
    },
    take_answer(/** @type {number} */ address) {
      new Uint8Array(wasm_memory.buffer).set(answer ?? [], address);
      answer = undefined;
    },
  };
}
