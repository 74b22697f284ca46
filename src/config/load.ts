// Settings come from the defaults, then the YAML file, then the environment.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isMap, isNode, isScalar, LineCounter, parseDocument, type YAMLMap } from "yaml";
import { codeOf, Failure } from "./failure.ts";
import { BadValue } from "./kinds.ts";
import { dataDir, declared, type Settings, sections, variableOf } from "./settings.ts";

type Environment = Readonly<Record<string, string | undefined>>;

interface Given {
  readonly value: unknown;
  /** Where the value, or the part of it at `path`, was written. */
  where(path: readonly (string | number)[]): string;
}

const stop = (message: string) => new Failure("validation_error", message);

/** The file that `--config` names, else `sundew.yaml` in the data folder. */
export function configPath(named: string | undefined, env: Environment = process.env): string {
  return resolve(named ?? join(env.SUNDEW_DATA_DIR || String(dataDir.default), "sundew.yaml"));
}

export function loadSettings(named?: string, env: Environment = process.env): Settings {
  const path = configPath(named, env);
  const file = named !== undefined || existsSync(path) ? path : null;
  return build(new Map([...(file ? fromFile(file) : []), ...fromEnvironment(env)]), file);
}

/** The defaults with some settings replaced, by dotted name and in their YAML form. */
export function settingsWith(values: Readonly<Record<string, unknown>> = {}): Settings {
  const unknown = Object.keys(values).find((name) => !declared.has(name));
  if (unknown) throw stop(`${unknown} is not a setting.`);
  return build(new Map(Object.entries(values).map(([name, value]) => [name, { value, where: () => "settings" }])));
}

function build(given: ReadonlyMap<string, Given>, config_file: string | null = null): Settings {
  const parse = (name: string): unknown => {
    const source = given.get(name);
    const setting = declared.get(name);
    try {
      return setting?.kind.parse(source?.value ?? setting.default);
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      throw stop(`${source?.where(error.path)}: ${[name, ...error.path].join(".")} ${error.message}.`);
    }
  };
  const values = Object.entries(sections).map(([section, settings]) => [
    section,
    Object.fromEntries(Object.keys(settings).map((key) => [key, parse(`${section}.${key}`)])),
  ]);
  return { data_dir: resolve(String(parse("data_dir"))), config_file, ...Object.fromEntries(values) };
}

function* fromEnvironment(env: Environment): Generator<[string, Given]> {
  for (const [name, setting] of declared) {
    const variable = variableOf(name);
    const text = env[variable];
    if (!text) continue;
    const structured = /^\s*[[{]/.test(text) && ["array", "object"].includes(String(setting.kind.schema.type));
    const document = structured ? parseDocument(text) : undefined;
    yield [name, { value: document?.errors.length === 0 ? document.toJS() : text, where: () => variable }];
  }
  // Only names within a section are checked: Kubernetes adds its own, such as SUNDEW_SERVICE_HOST and SUNDEW_PORT.
  const known = [...declared.keys()].map(variableOf);
  for (const variable of Object.keys(env)) {
    const prefix = Object.keys(sections)
      .map((section) => variableOf(`${section}.`))
      .find((each) => variable.startsWith(each));
    if (!prefix || known.includes(variable) || /_SERVICE_(HOST|PORT)|_PORT_\d+_(TCP|UDP)/.test(variable)) continue;
    throw stop(
      `${variable} is not a setting. Use one of ${known.filter((each) => each.startsWith(prefix)).join(", ")}.`,
    );
  }
}

function fromFile(path: string): Map<string, Given> {
  const lines = new LineCounter();
  const document = parseDocument(readText(path), { lineCounter: lines, prettyErrors: false });
  const at = (offset = 0) => `${path} line ${lines.linePos(offset).line}`;
  const [problem] = document.errors;
  if (problem) throw stop(`${at(problem.pos[0])}: this is not valid YAML (${problem.message}).`);

  const found = new Map<string, Given>();
  const visit = (node: YAMLMap, prefix: string): void => {
    for (const { key, value } of node.items) {
      const name = prefix + String(isScalar(key) ? key.value : key).toLowerCase();
      const start = isNode(key) ? key.range?.[0] : 0;
      if (found.has(name)) throw stop(`${at(start)}: ${name} is set twice. Remove one.`);
      if (declared.has(name)) {
        const where = (inner: readonly (string | number)[]) => {
          const part = node.getIn([key, ...inner], true);
          return at(inner.length > 0 && isNode(part) ? part.range?.[0] : start);
        };
        found.set(name, { value: isNode(value) ? value.toJS(document) : value, where });
      } else if (!Object.hasOwn(sections, name)) {
        throw stop(`${at(start)}: ${name} is not a setting. Use one of ${namesUnder(name).join(", ")}.`);
      } else if (isMap(value)) {
        visit(value, `${name}.`);
      } else if (!isScalar(value) || value.value !== null) {
        throw stop(`${at(start)}: ${name} is a section. Indent its settings under it: ${namesUnder(name).join(", ")}.`);
      }
    }
  };
  if (isMap(document.contents)) visit(document.contents, "");
  else if (document.toJS() !== null) throw stop(`${at()}: expected settings written as "name: value".`);
  return found;
}

function namesUnder(name: string): string[] {
  const siblings = [...declared.keys()].filter((each) => each.startsWith(`${name.split(".")[0]}.`));
  return siblings.length > 0 ? siblings : ["data_dir", ...Object.keys(sections)];
}

function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw error instanceof TypeError
      ? stop(`${path} is not UTF-8 text. Save it as UTF-8.`)
      : stop(`Cannot read the config file ${path} (${codeOf(error)}). Check the path and its permissions.`);
  }
}
