export interface Theme {
  /** The title block and the text on it. */
  readonly band: string;
  readonly onBand: string;
  readonly accent: string;
  readonly tint: string;
  readonly mark: readonly [leaf: string, dew: string];
  /** By threat type, severity or priority. */
  readonly tags: Readonly<Record<string, string>>;
}

const tags = {
  malware: "#b3261e",
  phishing: "#e58f1a",
  spam: "#5873b8",
  other: "#c8d0d4",
  critical: "#8c1d18",
  high: "#d1493b",
  medium: "#e8b04a",
  low: "#8fb3a3",
  open: "#d1493b",
};

const greys = {
  malware: "#111111",
  phishing: "#5f5f5f",
  spam: "#a0a0a0",
  other: "#dcdcdc",
  critical: "#111111",
  high: "#4a4a4a",
  medium: "#858585",
  low: "#b5b5b5",
  open: "#111111",
};

const standard: Theme = {
  band: "#12352b",
  onBand: "#ffffff",
  accent: "#1d6645",
  tint: "#f2f5f0",
  mark: ["#7fb24c", "#ee4f6b"],
  tags,
};
const navy: Theme = {
  band: "#16294d",
  onBand: "#ffffff",
  accent: "#2a5db0",
  tint: "#f1f4fa",
  mark: ["#5f86c9", "#ffffff"],
  tags,
};

export const themes: ReadonlyMap<string, Theme> = new Map([
  ["default", standard],
  ["corporate", navy],
  [
    "monochrome",
    {
      band: "#f0f0f0",
      onBand: "#111111",
      accent: "#333333",
      tint: "#f5f5f5",
      mark: ["#858585", "#111111"],
      tags: greys,
    },
  ],
]);

export const themeNamed = (name: string): Theme => themes.get(name) ?? standard;
