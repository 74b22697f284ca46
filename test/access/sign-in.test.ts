import { expect } from "chai";
import { refreshCookie } from "../../src/access/cookie.ts";
import { issueMailedLink } from "../../src/access/link-mail.ts";
import { cliCaller } from "../../src/access/permissions.ts";
import { createLoginLink, endAllSignIns, refreshSession, signIn } from "../../src/access/sign-in.ts";
import { DAY, findToken, MINUTE, pruneTokens } from "../../src/access/tokens.ts";
import { createUser } from "../../src/access/users.ts";
import { openStore } from "../../src/store/store.ts";
import { scratchFolder } from "../support/scratch.ts";

describe("tokens over time", () => {
  const email = "ann@example.test";
  let store, start;
  const link = () => store.write((tx) => createLoginLink(tx, cliCaller, email, "http://sundew.test").token);
  const present = (step, secret, after, carrier = "refresh") =>
    store.write((tx) => step(tx, { secret, carrier, ip: null, now: start + after }));

  beforeEach(async () => {
    store = openStore(scratchFolder());
    start = Date.now();
    await store.write((tx) => createUser(tx, cliCaller, { email, role: "viewer" }));
  });
  afterEach(() => store.close());

  it("a link lasts 15 minutes", async () => {
    const token = await link();
    expect(await present(signIn, token, Date.now() - start + 15 * MINUTE)).to.equal(null);
    expect(await present(signIn, token, 15 * MINUTE - 1)).not.to.equal(null);
  });

  it("a refresh token lasts 30 days from its issue", async () => {
    const first = await present(signIn, await link(), 0);
    expect(await present(refreshSession, first.refresh_token, 30 * DAY)).to.equal(null);
    const second = await present(refreshSession, first.refresh_token, 30 * DAY - 1);
    expect(await present(refreshSession, second.refresh_token, 59 * DAY)).not.to.equal(null);
  });

  it("two tabs may refresh one cookie at once, but a copy that lives on ends the sign-in", async () => {
    const first = await present(signIn, await link(), 0, "cookie");
    const one = await present(refreshSession, first.refresh_token, 1000, "cookie");
    const two = await present(refreshSession, first.refresh_token, 1100, "cookie");
    const three = await present(refreshSession, one.refresh_token, 2000, "cookie");
    expect(findToken(store, two.access_token).kind).to.equal("access");
    expect(await present(refreshSession, two.refresh_token, MINUTE, "cookie")).to.equal(null);
    expect(await present(refreshSession, three.refresh_token, MINUTE, "cookie")).to.equal(null);
  });

  it("asking every minute for a day mails 30 links at most, and never stops them for over an hour", async () => {
    const minutes = Array.from({ length: 1440 }, (_, minute) => minute);
    const sent = await store.write((tx) =>
      minutes.filter((minute) => issueMailedLink(tx, cliCaller, email, start + minute * MINUTE)),
    );
    expect(sent.slice(0, 7)).to.eql([0, 1, 2, 15, 16, 17, 77]);
    expect(sent.length).to.be.within(24, 30);
  });

  it("signing in lifts the limit on a mailbox", async () => {
    const ask = () => store.write((tx) => issueMailedLink(tx, cliCaller, email, start));
    const [first, , , fourth] = await Promise.all([ask(), ask(), ask(), ask()]);
    expect(fourth).to.equal(null);
    await present(signIn, first.secret, 0);
    expect(await Promise.all([ask(), ask(), ask()])).not.to.include(null);
  });

  it("expired tokens are pruned, and live ones kept", async () => {
    const session = await present(signIn, await link(), 0);
    const links = await Promise.all(Array.from({ length: 100 }, link));
    await pruneTokens(store, start + 2 * DAY);
    expect([...links, session.access_token].filter((each) => findToken(store, each))).to.eql([]);
    expect(findToken(store, session.refresh_token).kind).to.equal("refresh");
  });

  it("endAllSignIns ends sessions and links", async () => {
    const [session, unused] = [await present(signIn, await link(), 0), await link()];
    await store.write(endAllSignIns);
    const secrets = [session.access_token, session.refresh_token, unused];
    expect(secrets.filter((each) => findToken(store, each))).to.eql([]);
  });
});

describe("the refresh cookie", () => {
  it("is Secure under an https URL", () => {
    expect(refreshCookie("https://sundew.example.test", "t")).to.equal(
      "__Secure-sundew_refresh=t; Max-Age=2592000; Path=/v1/auth; HttpOnly; SameSite=Strict; Secure",
    );
  });
});
