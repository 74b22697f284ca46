// The address bar holds the state of a view, so any view can be bookmarked, shared and reached with Back.
import { atom } from "./atom.ts";

export type Params = Readonly<Record<string, string | number | boolean | null | undefined>>;

const BASE = "/console";

const here = () => ({
  path: location.pathname.slice(BASE.length).replace(/\/$/, "") || "/",
  params: new URLSearchParams(location.search),
  hash: new URLSearchParams(location.hash.slice(1)),
});

export const place = atom(here());

/** Empty values remove their parameter from `base`. */
export function withParams(path: string, params: Params, base?: URLSearchParams): string {
  const query = new URLSearchParams(base);
  for (const [name, value] of Object.entries(params)) {
    if (value === null || value === undefined || value === "") query.delete(name);
    else query.set(name, String(value));
  }
  return query.size > 0 ? `${path}?${String(query).replace(/%3A|%2C|%40/g, decodeURIComponent)}` : path;
}

export const href = (path: string, params: Params = {}) => withParams(BASE + path, params);

/** The current view with some parameters changed. Any change leads back to the first page. */
export function hrefWith(changes: Params): string {
  const { path, params } = place.get();
  return withParams(BASE + path, { page: null, ...changes }, params);
}

export function navigate(url: string, { replace = false } = {}): void {
  const before = place.get();
  history[replace ? "replaceState" : "pushState"](null, "", url);
  const after = here();
  place.set(after);
  if (after.path !== before.path || after.params.get("page") !== before.params.get("page")) scrollTo(0, 0);
}

/** Makes plain links within the console change the view without loading the page again. */
export function followLinks(): void {
  addEventListener("popstate", () => place.set(here()));
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a:not([download])") : null;
    const url = link?.getAttribute("href");
    if (!url?.startsWith(BASE) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(url, { replace: !!link?.closest(".tabs") });
  });
}
