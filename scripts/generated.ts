// The files that are made from the source. `npm run generate` writes them, and a test checks that they are current.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "kysely";
import { startAppliance } from "../src/appliance.ts";
import { settingsWith } from "../src/config/load.ts";
import { createLog } from "../src/config/log.ts";
import { configSchema, exampleConfig, settingsPage } from "../src/config/reference.ts";
import { TemplateFile } from "../src/reports/template-shapes.ts";
import { db } from "../src/store/sql.ts";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export async function generatedFiles(): Promise<Record<string, string>> {
  const dataDir = mkdtempSync(join(tmpdir(), "sundew-generate-"));
  const settings = settingsWith({
    data_dir: dataDir,
    "smtp.host": "127.0.0.1",
    "smtp.port": 0,
    "http.port": 0,
    "http.public_url": "http://127.0.0.1:8025",
    "dns.enabled": false,
  });
  const appliance = await startAppliance(settings, createLog("silent"));
  try {
    const statements = appliance.core.store.all(
      sql<{ sql: string }>`
        select sql from sqlite_schema
        where sql is not null and tbl_name not in (select name from pragma_table_list where type = 'shadow')
          and name not like 'sqlite%'
        order by tbl_name, type desc, name`.compile(db),
    );
    const openApi = await fetch(`http://127.0.0.1:${appliance.httpPort}/openapi.json`);
    return {
      "config.example.yaml": exampleConfig(),
      "docs/settings.md": settingsPage(),
      "schema/config.schema.json": json(configSchema()),
      "schema/openapi.json": json(await openApi.json()),
      "schema/report-template.schema.json": json(TemplateFile),
      "schema/database.sql": `${statements.map((row) => `${row.sql};`).join("\n\n")}\n`,
    };
  } finally {
    await appliance.stop();
    rmSync(dataDir, { recursive: true });
  }
}
