import { readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect } from "chai";
import { packagePath } from "../../src/config/package.ts";
import { TemplateFile } from "../../src/reports/template-shapes.ts";
import { reportTypes } from "../../src/reports/vocabulary.ts";

const read = (name) => JSON.parse(readFileSync(packagePath(name), "utf8"));

describe("the standard report templates", () => {
  const schema = read("schema/report-template.schema.json");

  it("have a published schema that is current", () => {
    expect(schema).to.deep.equal(JSON.parse(JSON.stringify(TemplateFile)));
  });

  it("are one for each type, and fit that schema", () => {
    const files = readdirSync(packagePath("reports-templates"));
    expect(files).to.have.members(reportTypes.map((type) => `${type}.json`));
    const validate = new Ajv({ strict: false }).compile(schema);
    for (const file of files) expect(validate(read(`reports-templates/${file}`)), file).to.equal(true);
  });
});
