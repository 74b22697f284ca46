// Times API calls, and keeps count of which operations have been timed.

export function timingClient({ url, key, api }) {
  const timings = new Map();
  const { paths } = api.document;
  const templates = Object.keys(paths).sort((a, b) => a.split("{").length - b.split("{").length);
  const untimed = new Set(
    templates.flatMap((path) => Object.keys(paths[path]).map((method) => `${method.toUpperCase()} ${path}`)),
  );

  /**
   * `template` is as in the OpenAPI document, with an optional query, and `params` fill its braces in order. The call
   * is listed under `name`, which is the template unless given.
   */
  async function call(template, params = [], body = undefined, { name = template, secret = key } = {}) {
    const [method, pattern] = template.split(/ (.*)/);
    const rest = [...params];
    const path = pattern.replace(/\{\w+\}/g, () => rest.shift());
    const started = performance.now();
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${secret}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    const elapsed = performance.now() - started;
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    timings.set(name, [...(timings.get(name) ?? []), elapsed]);
    untimed.delete(template.split("?")[0]);
    const parsed = /json/.test(response.headers.get("content-type")) ? JSON.parse(text) : text;
    return parsed.success ? parsed.data : parsed;
  }
  return { call, timings, untimed };
}
