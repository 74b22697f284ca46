// Rows of samples to grey pixels. PNG and PDF store them alike, with the same row filters (PNG §9; ISO 32000 §7.4.4.4).

/** One byte a pixel, from 0 for black to 255 for white. */
export interface Grey {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** Grey, grey with alpha, RGB, or RGB with alpha. */
  readonly channels: number;
  readonly bits: number;
  /** Whether each row starts with its filter's number. */
  readonly filtered: boolean;
  /** The grey of each sample value, for one channel. */
  readonly palette?: Uint8Array;
}

export function rowBytes({ width, channels, bits, filtered }: Layout): number {
  return Math.ceil((width * channels * bits) / 8) + (filtered ? 1 : 0);
}

export const luma = (red = 0, green = 0, blue = 0) => (red * 77 + green * 150 + blue * 29) >> 8;

/** Mail is shown on white, and a code may be drawn in nothing but transparency. */
export const onWhite = (grey: number, alpha = 255) => 255 - (((255 - grey) * (alpha + 1)) >> 8);

function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

/** Both rows have `step` zeros before their first sample. */
function unfilter(filter: number | undefined, row: Uint8Array, above: Uint8Array, step: number): void {
  if (!filter) return;
  for (let at = step; at < row.length; at++) {
    const left = row[at - step] ?? 0;
    const up = above[at] ?? 0;
    const guess =
      filter === 1
        ? left
        : filter === 2
          ? up
          : filter === 3
            ? (left + up) >> 1
            : paeth(left, up, above[at - step] ?? 0);
    row[at] = (row[at] ?? 0) + guess;
  }
}

export function toGrey(data: Uint8Array, layout: Layout): Grey {
  const { width, height, channels, bits, filtered, palette } = layout;
  const length = rowBytes(layout);
  const skip = filtered ? 1 : 0;
  const step = Math.ceil((channels * bits) / 8);
  const sample = bits === 16 ? 2 : 1;
  const top = 2 ** Math.min(bits, 8) - 1;
  const pixels = new Uint8Array(width * height);
  let row = new Uint8Array(step + length - skip);
  let above = new Uint8Array(row.length);
  for (let y = 0; y < height && (y + 1) * length <= data.length; y++) {
    [row, above] = [above, row];
    row.set(data.subarray(y * length + skip, (y + 1) * length), step);
    if (filtered) unfilter(data[y * length], row, above, step);
    for (let x = 0, at = step, out = y * width; x < width; x++, at += step) {
      if (channels === 1) {
        const value =
          bits < 8 ? ((row[1 + ((x * bits) >> 3)] ?? 0) >> (8 - bits - ((x * bits) & 7))) & top : (row[at] ?? 0);
        pixels[out++] = palette?.[value] ?? (value * 255) / top;
      } else {
        const grey = channels === 2 ? (row[at] ?? 0) : luma(row[at], row[at + sample], row[at + 2 * sample]);
        pixels[out++] = channels === 3 ? grey : onWhite(grey, row[at + step - sample]);
      }
    }
  }
  return { width, height, pixels };
}

export function paletteOf(rgb: Uint8Array, alpha?: Uint8Array): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, n) =>
    onWhite(luma(rgb[3 * n], rgb[3 * n + 1], rgb[3 * n + 2]), alpha?.[n]),
  );
}
