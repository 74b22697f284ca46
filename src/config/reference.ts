// The example file, the JSON Schema and the reference page, all made from the declared settings.
import { stringify } from "yaml";
import type { Setting } from "./kinds.ts";
import { dataDir, declared, sections, variableOf } from "./settings.ts";

const inYaml = (value: unknown) => stringify(value, { collectionStyle: "flow", lineWidth: 0 }).trim();
const settingsIn = (section: object) => Object.entries(section) as [string, Setting<unknown>][];

/** Every setting with its default, as a comment, except for those that `chosen` sets by dotted name. */
export function exampleConfig(chosen: Readonly<Record<string, unknown>> = {}): string {
  const entry = (name: string, setting: Setting<unknown>, indent: string) => {
    const key = name.replace(/^.*\./, "");
    const description = setting.description.replaceAll("`", "").match(/\S.{0,110}(?=\s|$)/g) ?? [];
    const value =
      chosen[name] === undefined ? `# ${key}: ${inYaml(setting.default)}` : `${key}: ${inYaml(chosen[name])}`;
    return [...description.map((line) => `## ${line}`), value].map((line) => indent + line).join("\n");
  };
  const blocks = Object.entries(sections).map(([section, settings]) =>
    [`${section}:`, ...settingsIn(settings).map(([key, each]) => entry(`${section}.${key}`, each, "  "))].join("\n"),
  );
  const heading = `## Sundew's settings, with their defaults. To change one, remove the "# " before it, and restart.
## The environment overrides this file: smtp.port is SUNDEW_SMTP_PORT, and so on.`;
  return `${[heading, entry("data_dir", dataDir, ""), ...blocks].join("\n\n")}\n`;
}

export function configSchema(): object {
  const schemaOf = (each: Setting<unknown>) => ({
    description: each.description,
    ...each.kind.schema,
    default: each.default,
  });
  const object = (properties: object) => ({ type: ["object", "null"], properties, additionalProperties: false });
  const nested = Object.entries(sections).map(([section, settings]) => [
    section,
    object(Object.fromEntries(settingsIn(settings).map(([key, each]) => [key, schemaOf(each)]))),
  ]);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "sundew.yaml",
    ...object({ data_dir: schemaOf(dataDir), ...Object.fromEntries(nested) }),
  };
}

export function settingsPage(): string {
  const rows = [...declared].map(([name, each]) => {
    const shown =
      each.default === null || /^(\[\]|\{\})$/.test(inYaml(each.default)) ? "none" : `\`${inYaml(each.default)}\``;
    return `| \`${name}\` | ${shown} | ${each.description.replaceAll("|", "\\|")} |`;
  });
  return `# Settings

<!-- Made by \`npm run generate\` from src/config/sections. -->

Settings come from their defaults, then a YAML file, then the environment, and are read at the start. The file is the one
that \`--config\` names, or else \`sundew.yaml\` in the data folder; [config.example.yaml](../config.example.yaml) has every
setting. An unknown key or a bad value stops the start with its name and line.

Each setting has a variable: \`smtp.max_message_size\` is \`${variableOf("smtp.max_message_size")}\`. In a variable, a list is
separated by commas or written as JSON, and a map is written as JSON.

Sizes take the units KB, MB, GB and TB, in powers of 1024. Durations need a unit: \`ms\`, \`s\`, \`m\`, \`h\`, \`d\`, \`w\` or \`y\`.

| Setting | Default | Meaning |
|---|---|---|
${rows.join("\n")}
`;
}
