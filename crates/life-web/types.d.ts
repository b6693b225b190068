// What miniquad's gl.js declares, as far as it is used here.

declare const canvas: HTMLCanvasElement;
declare const importObject: { env: WebAssembly.ModuleImports };
declare let wasm_memory: WebAssembly.Memory;
declare let wasm_exports: Program;

/** What life.wasm exports. */
interface Program {
  memory: WebAssembly.Memory;
  __stack_pointer: WebAssembly.Global;
  life_start(): void;
  frame(): void;
  resize(width: number, height: number): void;
  host_step(task: number, canSuspend: boolean): void;
  host_wake_all(): void;
  host_new_stack(): number;
}

/** What the program can ask for by name. Text is answered as UTF-8. */
type Services = Record<string, (text: string, bytes: Uint8Array) => string | Uint8Array | undefined | void>;

// JavaScript Promise Integration, which not every browser has.
declare namespace WebAssembly {
  const Suspending: (new (wait: () => Promise<void>) => () => void) | undefined;
  function promising<Parameters extends unknown[]>(
    run: (...all: Parameters) => void,
  ): (...all: Parameters) => Promise<void>;
}
