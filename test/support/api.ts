// An API client that checks every JSON response against the appliance's own OpenAPI document.
import { Ajv } from "ajv";
import formats from "ajv-formats";

export async function apiClient(url, key) {
  const document = await (await fetch(`${url}/openapi.json`)).json();
  const ajv = formats(new Ajv({ strict: false, validateSchema: false })).addSchema(document, "api");
  const templates = Object.keys(document.paths).sort((a, b) => a.split("{").length - b.split("{").length);
  const pointer = (steps) => steps.map((step) => encodeURIComponent(step.replaceAll("/", "~1"))).join("/");

  function check(method, path, status, type, body) {
    const bare = path.split("?")[0];
    const matches = (each) => new RegExp(`^${each.replaceAll(".", "\\.").replace(/\{\w+\}/g, "[^/]+")}$`).test(bare);
    const template = templates.find((each) => matches(each) && document.paths[each][method]);
    if (!template || status === 304) return;
    const declared = document.paths[template][method].responses[status];
    if (!declared)
      throw new Error(`${method} ${path} answered ${status}, which is not declared: ${JSON.stringify(body)}`);
    if (!type.startsWith("application/json") || declared.content?.["application/json"]?.schema.format === "binary")
      return;
    const response = declared.$ref ?? `#/${pointer(["paths", template, method, "responses", String(status)])}`;
    const validate = ajv.getSchema(`api${response}/content/application~1json/schema`);
    if (!validate(body)) throw new Error(`${method} ${path} broke its schema: ${ajv.errorsText(validate.errors)}`);
  }

  function as(secret) {
    /** Resolves with { status, headers, body, bytes }. A string `body` is sent as it is. */
    async function call(method, path, body = undefined, headers = {}) {
      const response = await fetch(url + path, {
        method,
        redirect: "manual",
        headers: {
          ...(secret && { authorization: `Bearer ${secret}` }),
          ...(body !== undefined && { "content-type": "application/json" }),
          ...headers,
        },
        body: typeof body === "string" ? body : JSON.stringify(body),
      });
      const bytes = Buffer.from(await response.arrayBuffer());
      const type = response.headers.get("content-type") ?? "";
      const parsed =
        bytes.length > 0 && /^application\/([\w.]+\+)?json/.test(type)
          ? JSON.parse(bytes.toString())
          : bytes.toString();
      check(method.toLowerCase(), path, response.status, type, parsed);
      return { status: response.status, headers: response.headers, body: parsed, bytes };
    }
    return {
      as,
      call,
      document,
      key: secret,
      get: (path, headers = {}) => call("GET", path, undefined, headers),
      /** The `data` of a successful answer, or the whole body where there is no envelope. Throws on any error. */
      async data(method, path, body = undefined) {
        const response = await call(method, path, body);
        if (response.status >= 300) throw new Error(`${method} ${path}: ${response.status} ${response.bytes}`);
        return response.body.success ? response.body.data : response.body;
      },
    };
  }
  return as(key);
}
