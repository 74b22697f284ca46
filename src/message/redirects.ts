// Redirectors and link rewriters whose target can be read from the link itself. Only known ones are unwrapped:
// otherwise `https://bad.example/?url=https://bank.example` would pass for a link to the bank.

type Unwrap = (url: URL) => string | null | undefined;

const parameter =
  (...names: string[]): Unwrap =>
  (url) =>
    names.map((name) => url.searchParams.get(name)).find((value) => value?.includes("."));

function unescaped(text: string | undefined): string {
  return new URLSearchParams(`=${text?.replaceAll("+", "%2B").replaceAll("&", "%26") ?? ""}`).get("") ?? "";
}

function google(url: URL): string | null | undefined {
  const amp = /^\/amp\/(?:s\/)?(.+)/.exec(url.pathname)?.[1];
  if (amp) return `https://${unescaped(amp)}${url.search}`;
  return /^\/(?:url|aclk|travel\/clk|translate)/.test(url.pathname)
    ? parameter("q", "url", "adurl", "pcurl", "u")(url)
    : null;
}

function googleTranslate(url: URL): string {
  const host = url.hostname.replace(".translate.goog", "").replace(/--?/g, (dashes) => (dashes === "-" ? "." : "-"));
  return `https://${host}${url.pathname}`;
}

function proofpoint(url: URL): string | undefined {
  if (url.pathname.startsWith("/v3/__")) return url.href.slice(url.href.indexOf("/v3/__") + 6).split("__;")[0];
  return unescaped(url.searchParams.get("u")?.replaceAll("-", "%").replaceAll("_", "/"));
}

const lastSegment: Unwrap = (url) => unescaped(/\/(https?(?::|%3A)%2F%2F[^/]+)/i.exec(url.pathname)?.[1]);

/** Anyone can make these lead anywhere, so they lend a trusted name to a link. */
const OPEN: readonly (readonly [RegExp, Unwrap])[] = [
  [/(?:^|\.)google\.(?:com?\.)?[a-z]{2,3}$/, google],
  [/\.translate\.goog$/, googleTranslate],
  [
    /\.cdn\.ampproject\.org$/,
    (url) => (/^\/[cv]\/s\/./.test(url.pathname) ? `https://${url.pathname.slice(5)}` : null),
  ],
  [/(?:^|\.)(?:doubleclick\.net|googleadservices\.com)$/, parameter("adurl", "ds_dest_url")],
  [/^(?:www\.)?bing\.com$/, (url) => Buffer.from(url.searchParams.get("u")?.slice(2) ?? "", "base64url").toString()],
  [/^(?:www\.|m\.)?youtube\.com$/, (url) => (url.pathname === "/redirect" ? url.searchParams.get("q") : null)],
  [/^lm?\.(?:facebook|instagram|messenger)\.com$/, parameter("u")],
  [/^(?:www\.)?linkedin\.com$/, (url) => (/^\/(?:redir|safety)\//.test(url.pathname) ? parameter("url")(url) : null)],
  [/^(?:away\.|m\.)?vk\.com$/, parameter("to")],
  [/^(?:www\.)?tiktok\.com$/, parameter("target")],
  [/^duckduckgo\.com$/, parameter("uddg")],
  [/^(?:slack-redir\.net|steamcommunity\.com)$/, parameter("url")],
  [/^(?:href\.li|anonym\.to)$/, (url) => url.search.slice(1)],
];

/** Mail gateways and sending services that rewrite every link. */
const REWRITERS: readonly (readonly [RegExp, Unwrap])[] = [
  [/\.safelinks\.protection\.(?:outlook\.com|office365\.us)$/, parameter("url")],
  [/^urldefense\.(?:proofpoint\.com|com|us)$/, proofpoint],
  [/^linkprotect\.cudasvc\.com$/, parameter("a")],
  [/^clicktime\.symantec\.com$|^protect\d?\.fireeye\.com$/, parameter("u")],
  [/\.trendmicro\.com$/, parameter("url")],
  [/\.protection\.sophos\.com$/, (url) => Buffer.from(url.searchParams.get("u") ?? "", "base64").toString()],
  [/^secure-web\.cisco\.com$|\.awstrack\.me$/, lastSegment],
];

const ALL = [...OPEN, ...REWRITERS];
const ANY = new RegExp(ALL.map(([host]) => host.source).join("|"));

export function isOpenRedirector(host: string): boolean {
  return OPEN.some(([pattern]) => pattern.test(host));
}

/** Where a known redirector sends its visitor, as written in the link. */
export function redirectTarget(url: URL): string | null {
  const host = url.hostname;
  return (ANY.test(host) && ALL.find(([pattern]) => pattern.test(host))?.[1](url)) || null;
}
