// V8's defaults suit a program with idle cores and long-lived data. Under load Sundew has neither.

const COMMON_FLAGS = [
  // Deeper inlining costs more in compiling than it saves.
  "--max-inlined-bytecode-size-cumulative=150",
  // V8 would take the objects of a message in hand for lasting ones, and put all later ones where they cost most to free.
  "--no-allocation-site-pretenuring",
];

/** With heaps this small, V8 would collect the whole of each once a second unless told how far they may grow. */
const growBy = (percent: number) => `--heap-growing-percent=${percent}`;

/** Past Node 20, an analysis process is 30 MB larger to begin with, which leaves less room for garbage. */
const roomy = Number.parseInt(process.versions.node, 10) <= 20;

/** These can be set in a process that is running. */
export const SERVER_FLAGS = [
  ...COMMON_FLAGS,
  growBy(150),
  // Node 24 lets the young generation grow to 128 MB, and its limit can't be changed after the start.
  "--semi-space-growth-factor=1",
];

export const ANALYSER_FLAGS = [
  ...COMMON_FLAGS,
  growBy(roomy ? 150 : 60),
  "--single-threaded-gc",
  // A process holds one message at a time, so a small young generation is as fast, and 25 MB lighter.
  "--max-semi-space-size=4",
  // Shrinking the heap in a lull throws compiled code away, which the next wave of mail pays for again.
  "--no-memory-reducer",
];
