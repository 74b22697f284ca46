// Counts are kept for blocks of time of several lengths, the grains. Any span is then a few whole blocks, and the emails
// at its ragged edges, so the cost of a count depends little on how long the span is or how much mail it holds.
import type { Span } from "../http/time.ts";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const floorTo = (time: number, grain: number) => Math.floor(time / grain) * grain;
export const ceilTo = (time: number, grain: number) => Math.ceil(time / grain) * grain;

export interface Cover {
  readonly blocks: readonly (Span & { readonly grain: number })[];
  /** Counted email by email, and added or taken away. */
  readonly edges: readonly (Span & { readonly sign: 1 | -1 })[];
}

/** `grains` run from coarse to fine, and each is a multiple of the next. */
export function cover(span: Span, grains: readonly number[]): Cover {
  if (span.start >= span.end) return { blocks: [], edges: [] };
  const [grain, ...finer] = grains;
  if (grain === undefined) return { blocks: [], edges: [{ ...span, sign: 1 }] };
  const start = ceilTo(span.start, grain);
  const end = floorTo(span.end, grain);
  if (start >= end) return cover(span, finer);
  const before = cover({ start: span.start, end: start }, finer);
  const after = cover({ start: end, end: span.end }, finer);
  return {
    blocks: [...before.blocks, { start, end, grain }, ...after.blocks],
    edges: [...before.edges, ...after.edges],
  };
}

/**
 * Like `cover`, but a span that reaches the present takes the blocks that are still filling, less whatever came after
 * it, which is next to nothing. So a flood that is arriving now is never counted email by email.
 */
export function coverUpToNow(span: Span, grains: readonly number[]): Cover {
  const [coarsest] = grains;
  if (coarsest === undefined || span.end < Date.now() - MINUTE) return cover(span, grains);
  const end = ceilTo(span.end, coarsest);
  const { blocks, edges } = cover({ start: span.start, end }, grains);
  return { blocks, edges: [...edges, { start: span.end, end, sign: -1 }] };
}
