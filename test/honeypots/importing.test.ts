import { expect } from "chai";
import excel from "exceljs";
import { readHoneypotSheet } from "../../src/honeypots/importing.ts";

const read = async (content) => (await readHoneypotSheet(Buffer.from(content), "monitoring")).honeypots;
const brief = (honeypots) => honeypots.map((each) => [each.email_address, each.purpose, each.description, each.tags]);

const rows = [
  ["email_address", "purpose", "description", "tags"],
  ["a@honey.test", "monitoring", "Café; front desk, left", "web, blog"],
  ["b@honey.test", "leak-detection", "", ""],
];
const expected = [
  ["a@honey.test", "monitoring", "Café; front desk, left", ["web", "blog"]],
  ["b@honey.test", "leak-detection", undefined, undefined],
];
const csv = (separator, table = rows, end = "\n") =>
  table.map((row) => row.map((cell) => (cell.includes(separator) ? `"${cell}"` : cell)).join(separator)).join(end);

describe("a list of honeypots", () => {
  for (const [how, content] of Object.entries({
    "with commas": csv(","),
    "with semicolons, a BOM and CRLF": `\ufeff${csv(";", rows, "\r\n")}\r\n`,
    "with Excel's sep= line": `sep=;\n${csv(";")}`,
    "as Unicode text": Buffer.from(`\ufeff${csv("\t", rows, "\r\n")}`, "utf16le"),
    "with old Mac line ends": csv(",", rows, "\r"),
    "under a title, with empty rows": `Our traps, 2027,,,\n,,,\n${csv(",", rows, "\n\n,,,\n")}`,
    "with an empty first column": csv(
      ",",
      rows.map((row) => ["", ...row]),
    ),
    "with spaces after the commas": csv(",").replace(/,(?! )/g, ", "),
    "with headings and values as people write them": csv(";", [
      [" E-Mail Address", "PURPOSE", "Notes", "Tags", "Owner"],
      ["mailto:a@honey.test\u00a0", "", rows[1][2], "web|blog", "x"],
      ["Bee <b@honey.test>", "Leak Detection", "", "", ""],
    ]),
  })) {
    it(`reads the same ${how}`, async () => expect(brief(await read(content))).to.eql(expected));
  }

  it("reads the same from a workbook", async () => {
    const workbook = new excel.Workbook();
    workbook.addWorksheet("Traps").addRows([["Our traps"], [], ...rows]);
    expect(brief(await read(await workbook.xlsx.writeBuffer()))).to.eql(expected);
  });

  it("reads bare addresses, with a title and comments", async () => {
    const honeypots = await read("My list\n\na@honey.test\n# old\n*@all.test; c@honey.test\n");
    expect(honeypots.map((each) => each.email_address)).to.eql(["a@honey.test", "*@all.test", "c@honey.test"]);
  });

  it("reads alert settings", async () => {
    const [{ alerts, status }] = await read("email,alerts,threshold,status\na@honey.test,FALSE,75,Pending");
    expect({ alerts, status }).to.eql({ alerts: { enabled: false, threat_threshold: 75 }, status: "pending" });
  });

  for (const [what, content, message] of [
    ["a bad address", "a@honey.test\n\nb.honey.test\n", /^Line 3: email_address must be an address.*"b.honey.test"/],
    ["a bad first address", "a.honey.test\nb@honey.test\n", /^Line 1: email_address must be an address/],
    ["a bad status", "email,status\na@honey.test,on\n", /^Line 2: status must be one of: active/],
    ["a missing address", "email,purpose\n,monitoring\n", /^Line 2: email_address is required/],
    ["columns with no header", "a@honey.test,monitoring\n", /^Line 1: .*Add a header/],
    ["more cells than headings", "email,notes\na@honey.test,one,two\n", /^Line 2: it has more cells/],
    ["two address columns", "email,address\na@honey.test,b@honey.test\n", /two columns both stand for email_address/],
    ["an open quote", 'email,notes\na@honey.test,"one\nb@honey.test,two\n', /not valid CSV.*Quote Not Closed/],
    ["Windows-1252", Buffer.from(csv(","), "latin1"), /^Line 2: the file is not UTF-8/],
    ["nothing", "email\n", /holds no address/],
  ]) {
    it(`names the cause for ${what}`, async () =>
      expect((await read(content).catch((error) => error)).message).to.match(message));
  }
});
