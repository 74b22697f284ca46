const ring = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** Strokes on a grid of 20 by 20. */
const paths = {
  dashboard: "M3 3h5.5v8H3zM11.5 3H17v4.5h-5.5zM11.5 10.5H17V17h-5.5zM3 14h5.5v3H3z",
  mail: "M2.5 4.5h15v11h-15zM3 5.5l7 5.5 7-5.5",
  drop: "M10 2.5c3 3.6 5.3 6.4 5.3 9.5a5.3 5.3 0 0 1-10.6 0c0-3.1 2.3-5.9 5.3-9.5zM7.5 12.3a2.6 2.6 0 0 0 2 2.2",
  layers: "M10 3l7.5 4L10 11 2.5 7zM2.5 10.3l7.5 4 7.5-4M2.5 13.6l7.5 4 7.5-4",
  unlock: "M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 5.8-1M10 12v2",
  target: `${ring(10, 10, 6)}M10 2v4M10 14v4M2 10h4M14 10h4`,
  feed: `M4 9.5a6.5 6.5 0 0 1 6.5 6.5M4 4a12 12 0 0 1 12 12${ring(5, 15, 1)}`,
  report: "M4.5 2.5h7l4 4v11h-11zM7.5 14.5v-2M10 14.5v-5M12.5 14.5v-3.5",
  bolt: "M11 2.5 4 11.5h5.5L9 17.5l7-9h-5.5z",
  users: `${ring(7.5, 6.5, 3)}M2 17a5.5 5 0 0 1 11 0M13 3.7a3 3 0 0 1 0 5.6M15.3 12.7A5 5 0 0 1 18 17`,
  key: `${ring(6.5, 13.5, 3.5)}M9 11l7.5-7.5M14 6l2.5 2.5M11.8 8.2l1.7 1.7`,
  history: `${ring(10, 10, 7.5)}M10 5.5V10l3 2`,
  pulse: "M2 10.5h3.5L8 4l4 12 2.5-5.5H18",
  search: `${ring(9, 9, 5.5)}M13 13l4 4`,
  filter: "M3 5.5h14M5.5 10h9M8 14.5h4",
  plus: "M10 4v12M4 10h12",
  close: "M5 5l10 10M15 5 5 15",
  check: "M4 10.5l4 4 8-9",
  left: "M12 5l-5 5 5 5",
  right: "M8 5l5 5-5 5",
  up: "M10 16V4M5.5 8.5 10 4l4.5 4.5",
  down: "M10 4v12M5.5 11.5 10 16l4.5-4.5",
  copy: "M7.5 7.5H17V17H7.5zM12.5 5V3H3v9.5h2",
  download: "M10 3v10M6 9l4 4 4-4M3.5 16.5h13",
  upload: "M10 13V3M6 7l4-4 4 4M3.5 16.5h13",
  trash: "M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5 6 17h8l1-11.5",
  edit: "M3.5 16.5l.8-3.8L13.5 3.5l3 3-9.2 9.2zM11.5 5.5l3 3",
  tag: "M3 3h6.5l8 8-6.5 6.5-8-8zM6.8 6.8h.1",
  clip: "M15.5 9.5l-5.6 5.6a3.5 3.5 0 0 1-5-5l6.3-6.3a2.3 2.3 0 0 1 3.3 3.3l-6.1 6.1a1.1 1.1 0 0 1-1.6-1.6L12 6.4",
  warning: "M10 3l8 13.5H2zM10 8.5v3.3M10 14.2v.1",
  shield: "M10 2.5l6.5 2.3v5c0 3.7-2.7 6.4-6.5 7.7-3.8-1.3-6.5-4-6.5-7.7v-5zM7.3 10l2 2 3.5-4",
  refresh: "M16.5 10a6.5 6.5 0 1 1-2-4.7L16.5 7M16.5 3v4h-4",
  play: "M6 4l10 6-10 6z",
  pause: "M7 4.5v11M13 4.5v11",
  minus: "M5 10h10",
  sparkle: "M10 2.5l1.9 5.6 5.6 1.9-5.6 1.9-1.9 5.6-1.9-5.6L2.5 10l5.6-1.9z",
  menu: "M3 5h14M3 10h14M3 15h14",
  code: "M6.5 6l-4 4 4 4M13.5 6l4 4-4 4M11.2 4 8.8 16",
  exit: "M8 3.5H3.5v13H8M8 10h9M13.5 6.5 17 10l-3.5 3.5",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { readonly name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
