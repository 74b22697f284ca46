// Holds messages between their first byte and their commit, within one budget over all connections.
//
// When the budget is full, the source that is sending the most loses its largest unfinished message. Messages that wait
// for the store cannot be dropped, so the last eighth of the budget is kept for messages of ordinary size.

export interface HeldMessage {
  /** Adds bytes given as Latin-1 text. Does nothing once the message is released. */
  append(content: string): void;
  /** The bytes, or null if they were dropped. They count until `release`, and must not be used after it. */
  finish(): Buffer | null;
  release(): void;
}

export interface MessageMemory {
  hold(network: string): HeldMessage;
  bytes(): number;
}

interface Unfinished {
  readonly network: string;
  /** Pieces are copied into blocks, or a sender of single bytes would cost an object for each. */
  blocks: Buffer[];
  /** Unused bytes at the end of the last block. */
  room: number;
  /** In place of the blocks, past the ordinary size. It grows without a copy, and its pages go back to the system at once. */
  large?: ArrayBuffer;
  size: number;
}

const ORDINARY_SIZE = 2 ** 20;
const MAX_SPARE_ROOM = 2 ** 18;

export function createMessageMemory(capacity: number): MessageMemory {
  const reserve = capacity / 8;
  const unfinished = new Set<Unfinished>();
  let total = 0;

  function release(message: Unfinished): void {
    unfinished.delete(message);
    total -= message.size;
    message.size = 0;
    message.blocks = [];
    message.large?.resize(0);
  }

  function nextToDrop(growing: Unfinished, growth: number): Unfinished {
    const sizeOf = (message: Unfinished) => message.size + (message === growing ? growth : 0);
    const loads = new Map<string, number>();
    for (const message of unfinished) loads.set(message.network, (loads.get(message.network) ?? 0) + sizeOf(message));
    const loadOf = (message: Unfinished) => loads.get(message.network) ?? 0;
    return [...unfinished].reduce(
      (worst, each) => ((loadOf(each) - loadOf(worst) || sizeOf(each) - sizeOf(worst)) > 0 ? each : worst),
      growing,
    );
  }

  function append(message: Unfinished, content: string): void {
    const isOrdinary = message.size + content.length <= Math.min(ORDINARY_SIZE, reserve);
    const limit = isOrdinary ? capacity : capacity - reserve;
    while (unfinished.has(message) && total + content.length > limit) release(nextToDrop(message, content.length));
    if (!unfinished.has(message)) return;
    if (message.size + content.length > ORDINARY_SIZE) appendLarge(message, content);
    else appendToBlocks(message, content);
    message.size += content.length;
    total += content.length;
  }

  function appendLarge(message: Unfinished, content: string): void {
    message.large ??= new ArrayBuffer(0, { maxByteLength: capacity });
    message.large.resize(message.size + content.length);
    const whole = Buffer.from(message.large, 0, message.large.byteLength);
    if (message.blocks.length > 0) Buffer.concat(message.blocks.splice(0), message.size).copy(whole);
    whole.write(content, message.size, "latin1");
  }

  function appendToBlocks(message: Unfinished, content: string): void {
    const last = message.blocks.at(-1);
    const written = last && message.room > 0 ? last.write(content, last.length - message.room, "latin1") : 0;
    message.room -= written;
    if (written < content.length) {
      const block = Buffer.allocUnsafeSlow(Math.max(content.length - written, Math.min(message.size, MAX_SPARE_ROOM)));
      message.room = block.length - block.write(content.slice(written), "latin1");
      message.blocks.push(block);
    }
  }

  function finish(message: Unfinished): Buffer | null {
    if (!unfinished.delete(message)) return null;
    if (message.large) return Buffer.from(message.large, 0, message.size);
    const blocks = message.blocks.splice(0);
    if (blocks[0]?.length === message.size) return blocks[0];
    const whole = Buffer.allocUnsafeSlow(message.size);
    let offset = 0;
    for (const block of blocks) offset += block.copy(whole, offset);
    return whole;
  }

  return {
    bytes: () => total,
    hold(network) {
      const message: Unfinished = { network, blocks: [], room: 0, size: 0 };
      unfinished.add(message);
      return {
        append: (content) => append(message, content),
        finish: () => finish(message),
        release: () => release(message),
      };
    },
  };
}
