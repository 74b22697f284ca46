// The list engine against a plain filter and sort over the same emails in memory.
import { expect } from "chai";
import fc from "fast-check";
import { emailList } from "../../src/emails/list.ts";
import { listPage } from "../../src/http/list/list.ts";
import { operators } from "../../src/http/list/operators.ts";
import { severities, threatTypes } from "../../src/scoring/verdict.ts";
import { openTestCore, recordEmails } from "../support/core.ts";

const START = Date.UTC(2026, 11, 28);
const subjects = ["Re: hi", "re: HI", "100% off", "a_b", "Ünïcode", "ünïcode", "it's", "", "eq", "back\\slash", "axb"];
const senders = ["a@x.test", "A@X.test", "b+tag@x.test", "c@y.test", ""];
const time = fc.integer({ min: 0, max: 16 }).map((quarter) => START + quarter * 6 * 3_600_000);
const iso = time.map((each) => new Date(each).toISOString());
const score = fc.integer({ min: 0, max: 10 }).map((each) => each * 10);
const same = (value) => value;
const lower = (value) => value.toLowerCase();

/** For each field: operands to try, and the key by which its values compare. */
const fields = {
  id: [fc.integer({ min: 1, max: 130 }).map((id) => `em_${String(id).padStart(10, "0")}`), same],
  subject: [fc.constantFrom(...subjects), same],
  from: [fc.constantFrom(...senders), lower],
  threat_score: [score.map(String), Number],
  threat_type: [fc.constantFrom(...threatTypes), same],
  severity: [fc.constantFrom(...severities), (value) => severities.indexOf(value)],
  received_at: [iso, Date.parse],
  sent_at: [iso, Date.parse],
  tls: [fc.constantFrom("true", "false"), String],
  to: [fc.constantFrom(...senders), lower],
};

function holds(value, operator, operand, key) {
  if (operator === "ne" || operator === "nin") return !holds(value, operator === "ne" ? "eq" : "in", operand, key);
  if (Array.isArray(value)) return value.some((each) => holds(each, operator, operand, key));
  if (value === null) return false;
  if (operator === "contains") return lower(String(value)).includes(lower(operand));
  if (operator === "regex") return new RegExp(operand).test(String(value));
  if (operator === "in") return operand.split(",").some((each) => key(each) === key(value));
  const [a, b] = [key(value), key(operand)];
  return { eq: a === b, gt: a > b, gte: a >= b, lt: a < b, lte: a <= b }[operator];
}

function sorted(emails, order) {
  const keyOf = (email, field) => {
    if (field === "severity") return email.threat_score;
    return email[field] === null ? -Infinity : fields[field][1](email[field]);
  };
  return emails.toSorted((a, b) => {
    for (const [field, direction] of [...order, ["id", order.at(-1)?.[1] ?? "asc"]]) {
      const [x, y] = [keyOf(a, field), keyOf(b, field)];
      if (x !== y) return x < y === (direction === "asc") ? -1 : 1;
    }
    return 0;
  });
}

const filter = fc
  .tuple(fc.constantFrom(...Object.keys(fields)), fc.constantFrom(...operators))
  .chain(([field, operator]) => {
    const [value] = fields[field];
    const operand =
      {
        in: fc.array(value, { minLength: 1, maxLength: 3 }).map((each) => each.join(",")),
        contains: fc.constantFrom("%", "_", "\\", "HI", "ÜN", "0", "x.T", "'", "", "12-29", "s"),
        regex: fc.constantFrom("^[a-c]", "0$", "a.b", "(hi|off)$", "\\d{3}", "T06", "^(spam|true|high)$"),
      }[operator === "nin" ? "in" : operator] ?? value;
    return fc.tuple(fc.constant(field), fc.constant(operator), operand);
  });
const sortKey = fc.tuple(
  fc.constantFrom(...Object.keys(fields).filter((each) => each !== "to")),
  fc.constantFrom("asc", "desc"),
);

describe("the list engine", () => {
  let core;
  let emails;
  const list = (query) => listPage(core.store, emailList, new URLSearchParams(query));
  const ids = async (query) => (await list(`${query}&limit=100`)).data.map((each) => each.id);

  before(async () => {
    core = openTestCore();
    const item = fc.record({
      subject: fc.constantFrom(...subjects),
      from: fc.constantFrom(...senders),
      receivedAt: time,
      scores: fc.record({ spam: score, phishing: fc.constantFrom(0, 0, 80), malware: fc.constantFrom(0, 0, 0, 90) }),
      complete: fc.boolean(),
      envelope: fc.record({ tls: fc.constantFrom(null, "TLSv1.3") }),
      analysis: fc.record({ sentAt: fc.option(time), to: fc.subarray(senders.slice(0, 4)) }),
    });
    await recordEmails(core, fc.sample(item, { seed: 7, numRuns: 120 }));
    emails = core.store.all(emailList.rows).map(emailList.present);
  });
  after(() => core.close());

  it("agrees with a plain filter, sort and slice", async () => {
    const request = fc.record({
      filters: fc.array(filter, { maxLength: 2 }),
      order: fc.uniqueArray(sortKey, { maxLength: 2, selector: ([field]) => field }),
      page: fc.integer({ min: 1, max: 4 }),
      limit: fc.integer({ min: 1, max: 40 }),
    });
    let filled = 0;
    await fc.assert(
      fc.asyncProperty(request, async ({ filters, order, page, limit }) => {
        const matching = emails.filter((email) =>
          filters.every(([field, operator, operand]) => holds(email[field], operator, operand, fields[field][1])),
        );
        const { data, pagination } = await list([
          ...filters.map(([field, operator, operand]) => [field, `${operator}:${operand}`]),
          ...Object.entries({ sort: order.map((each) => each.join(":")).join(","), page, limit }),
        ]);
        expect(data).to.eql(sorted(matching, order).slice((page - 1) * limit, page * limit));
        const total = matching.length;
        const total_pages = Math.ceil(total / limit);
        expect(pagination).to.eql({
          page,
          limit,
          total,
          total_pages,
          has_next: page < total_pages,
          has_prev: page > 1,
        });
        filled += Number(data.length > 0);
      }),
      { seed: 42, numRuns: 1000 },
    );
    expect(filled).to.be.above(400);
  });

  it("takes a value whose prefix is no operator literally", async () => {
    const { data } = await list("subject=Re: hi");
    expect(new Set(data.map((each) => each.subject))).to.eql(new Set(["Re: hi"]));
  });

  it("reads an unescaped + in an address or a time zone", async () => {
    expect(await ids("from=b+tag@x.test")).to.eql(await ids("from=b%2Btag@x.test")).and.not.be.empty;
    expect(await ids("received_at=2026-12-28T07:00:00+01:00")).to.eql(await ids("received_at=2026-12-28T06:00Z")).and
      .not.be.empty;
  });

  it("lets a bare date stand for its whole day", async () => {
    const onThe29th = emails.filter((each) => each.received_at.startsWith("2026-12-29")).map((each) => each.id);
    for (const query of [
      "received_at=2026-12-29",
      "date_range=2026-12-29,2026-12-29",
      "received_at=gt:2026-12-28&received_at=lte:2026-12-29",
    ]) {
      expect(await ids(query)).to.eql(onThe29th).and.not.be.empty;
    }
  });

  it("applies sort_direction to the fields that name none", async () => {
    expect(await ids("sort=threat_score,subject:asc&sort_direction=desc")).to.eql(
      await ids("sort=threat_score:desc,subject"),
    );
    expect((await ids("sort_direction=desc"))[0]).to.equal("em_0000000120");
  });

  it("selects fields, and finds missing values", async () => {
    const { data } = await list("fields=id,sent_at&sent_at=null&limit=100");
    expect(data).to.eql(emails.filter((each) => !each.sent_at).map(({ id }) => ({ id, sent_at: null }))).and.not.be
      .empty;
  });

  it("finds a time range at either end of a long list", async () => {
    const other = openTestCore();
    await recordEmails(
      other,
      Array.from({ length: 1200 }, (_, n) => ({ receivedAt: START + n * 1000 })),
    );
    const from = async (second, more) => {
      const query = `received_at=gte:${new Date(START + second * 1000).toISOString()}&limit=2&${more}`;
      const { data, pagination } = await listPage(other.store, emailList, new URLSearchParams(query));
      return [...data.map((each) => Number(each.id.slice(3))), pagination.total];
    };
    expect(await from(999, "")).to.eql([1000, 1001, 201]);
    expect(await from(1100, "page=2")).to.eql([1103, 1104, 100]);
    expect(await from(1100, "sort=id:desc")).to.eql([1200, 1199, 100]);
    await other.close();
  });

  it("runs a pattern that backtracking would never finish", async () => {
    const other = openTestCore();
    await recordEmails(other, [{ subject: `${"a".repeat(900)}!` }]);
    const page = await listPage(other.store, emailList, new URLSearchParams({ subject: "regex:^(a+)+$" }));
    expect(page.pagination.total).to.equal(0);
    await other.close();
  });

  for (const [query, message] of [
    ["colour=red", /colour is not a known parameter.*threat_score/],
    ["constructor=1", /constructor is not a known parameter/],
    ["fields=id,body", /can't select body.*subject/],
    ["sort=to", /can't use to.*received_at/],
    ["sort=id:up", /asc or desc/],
    ["limit=101", /limit must be a whole number from 1 to 100/],
    ["page=0", /page must be/],
    ["threat_score=gt:high", /threat_score must be a number, not "high"/],
    ["threat_type=virus", /one of: malware, phishing, spam, clean, unknown/],
    ["received_at=2026-02-30", /ISO 8601/],
    ["date_range=2027-01-02,2026-01-01", /earlier first/],
    ["id=gt:hp_0000000001", /an id such as em_/],
    ["subject=regex:(", /not valid RE2/],
  ]) {
    it(`refuses ${query}`, async () => {
      const error = await list(query).catch((thrown) => thrown);
      expect(error.code).to.equal("bad_request");
      expect(error.message).to.match(message);
    });
  }
});
