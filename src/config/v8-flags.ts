// V8's defaults suit a program with idle cores and long-lived data. Under load Sundew has neither.

/** These can be set in a process that is running. */
export const SERVER_FLAGS = [
  // Deeper inlining costs more in compiling than it saves.
  "--max-inlined-bytecode-size-cumulative=150",
  // V8 would take the objects of a message in hand for lasting ones, and put all later ones where they cost most to free.
  "--no-allocation-site-pretenuring",
  // With heaps this small, V8 would otherwise collect the whole of each once a second.
  "--heap-growing-percent=150",
];

export const ANALYSER_FLAGS = [
  ...SERVER_FLAGS,
  "--single-threaded-gc",
  // A process holds one message at a time, so a small young generation is as fast, and 25 MB lighter.
  "--max-semi-space-size=4",
  // Shrinking the heap in a lull throws compiled code away, which the next wave of mail pays for again.
  "--no-memory-reducer",
];
