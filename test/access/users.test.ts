import { expect } from "chai";
import { corePermissions } from "../../src/http/caller.ts";
import { startSundew } from "../support/appliance.ts";
import { addUser, linkToken, signIn } from "./accounts.ts";

describe("users", () => {
  let sundew, api;
  before(async () => {
    sundew = await startSundew();
    api = sundew.api;
  });
  after(() => sundew.stop());

  const status = async (client, ...call) => (await client.call(...call)).status;

  it("keep one admin who can sign in", async () => {
    const first = await addUser(sundew, "admin");
    expect(await status(api, "DELETE", `/v1/users/${first.id}`)).to.equal(409);
    expect(await status(api, "PATCH", `/v1/users/${first.id}`, { role: "viewer" })).to.equal(409);
    const second = await addUser(sundew, "admin");
    const both = await Promise.all([first, second].map(({ id }) => status(api, "DELETE", `/v1/users/${id}`)));
    expect(both.sort()).to.eql([204, 409]);
  });

  it("include a system account that is not listed, can't sign in and stays what it is", async () => {
    const { id, email } = await api.data("GET", "/v1/users/me");
    expect((await api.data("GET", "/v1/users")).map((each) => each.id)).not.to.include(id);
    expect(await status(api, "DELETE", `/v1/users/${id}`)).to.equal(409);
    expect(await status(api, "PATCH", `/v1/users/${id}`, { role: "viewer" })).to.equal(409);
    expect(await status(api, "PATCH", `/v1/users/${id}`, { email: "me@example.test" })).to.equal(409);
    const { code, stdout, stderr } = await sundew.cli(["users", "login-link", email]);
    expect([code, stdout]).to.eql([1, ""]);
    expect(stderr).to.include("can't sign in");
  });

  it("are refused a bad or taken address, and a bad time zone", async () => {
    const taken = await addUser(sundew);
    for (const [expected, more] of [
      [409, { email: taken.email.toUpperCase() }],
      [422, { email: "ann" }],
      [422, { email: "ann,eve@example.test" }],
      [422, { email: "ann@example.test\r\nBcc: x" }],
      [422, { timezone: "Mars/Olympus" }],
      [422, { role: "owner" }],
    ]) {
      const other = await addUser(sundew);
      for (const response of [
        await api.call("POST", "/v1/users", { email: "new@example.test", role: "viewer", ...more }),
        await api.call("PATCH", `/v1/users/${other.id}`, more),
      ]) {
        expect([response.status, response.body.error.details.field]).to.eql([expected, Object.keys(more)[0]]);
      }
    }
  });

  it("change only their own name and time zone", async () => {
    const own = (await signIn(sundew, await addUser(sundew))).api;
    const changes = { name: "Zoë", timezone: "Asia/Tokyo" };
    expect(await own.data("PATCH", "/v1/users/me", changes)).to.include({ ...changes, role: "viewer" });
    expect(await status(own, "PATCH", "/v1/users/me", { role: "admin" })).to.equal(422);
    expect(await status(own, "PATCH", "/v1/users/me", { email: "x@example.test" })).to.equal(422);
  });

  it("reach no other account without admin, whether it exists or not", async () => {
    const [user, other, admin] = [await addUser(sundew), await addUser(sundew), await addUser(sundew, "admin")];
    const own = (await signIn(sundew, user)).api;
    for (const client of [own, await sundew.apiWith(corePermissions, { user_id: admin.id })]) {
      for (const id of [other.id, "usr_0000009999"]) {
        for (const method of ["GET", "DELETE"]) expect(await status(client, method, `/v1/users/${id}`)).to.equal(403);
      }
    }
    expect(await status(api, "GET", "/v1/users/usr_0000009999")).to.equal(404);
    expect(await status(own, "GET", `/v1/users/${user.id}`)).to.equal(200);
    expect(await status(own, "DELETE", `/v1/users/${user.id}`)).to.equal(204);
  });

  it("get a new role in a running session, and are signed out by a new address", async () => {
    const user = await addUser(sundew, "admin");
    const own = (await signIn(sundew, user)).api;
    expect(await status(own, "GET", "/v1/users")).to.equal(200);
    await api.data("PATCH", `/v1/users/${user.id}`, { role: "viewer", email: user.email });
    expect(await status(own, "GET", "/v1/users")).to.equal(403);
    await api.data("PATCH", `/v1/users/${user.id}`, { email: "moved@example.test" });
    expect(await status(own, "GET", "/v1/users/me")).to.equal(401);
  });

  it("take their keys, tokens and links with them, and leave their trail", async () => {
    const user = await addUser(sundew);
    const session = await signIn(sundew, user);
    const token = await linkToken(sundew, user);
    const key = await sundew.apiWith(["emails:read"], { user_id: user.id });
    await api.data("DELETE", `/v1/users/${user.id}`);
    await api.data("POST", "/v1/users", { email: user.email, role: "viewer" });
    expect([
      await status(key, "GET", "/v1/emails"),
      await status(session.api, "GET", "/v1/emails"),
      await status(api, "POST", "/v1/auth/refresh", { refresh_token: session.refresh_token }),
      await status(api, "POST", "/v1/auth/verify", { token }),
    ]).to.eql([401, 401, 401, 401]);

    const trail = await api.data("GET", `/v1/audit-log?target=${user.id}`);
    expect(trail.map(({ action, via, actor, ip }) => [action, via, actor, ip])).to.eql([
      ["user.created", "key", "test", "127.0.0.1"],
      ["login_link.created", "cli", "cli", null],
      ["user.signed_in", "session", user.email, "127.0.0.1"],
      ["login_link.created", "cli", "cli", null],
      ["user.removed", "key", "test", "127.0.0.1"],
    ]);
    expect(trail.at(-1).details).to.eql({ email: user.email, keys_revoked: 1 });
  });

  it("are managed and signed in from the command line, with no relay", async () => {
    const email = "cli@example.test";
    const user = (await sundew.cli(["users", "add", email, "--role", "viewer", "--name", "A\u001b[2Jb", "--json"]))
      .json;
    await sundew.cli(["users", "update", user.id, "--role", "analyst"]);
    expect((await sundew.cli(["users", "list"])).stdout).to.match(/cli@example\.test +A\ufffd\[2Jb +analyst/);

    const asked = await api.as(null).data("POST", "/v1/auth/login", { email });
    expect(asked.relay).to.equal(false);
    expect(asked.message).to.include("sundew users login-link");
    const [base, token] = (await sundew.cli(["users", "login-link", email])).stdout.trim().split("#token=");
    expect(base).to.equal(`${sundew.url}/console/login`);
    const own = api.as((await api.data("POST", "/v1/auth/verify", { token })).access_token);
    expect((await own.data("GET", "/v1/users/me")).id).to.equal(user.id);

    expect((await sundew.cli(["users", "remove", email])).code).to.equal(0);
    expect(await status(own, "GET", "/v1/users/me")).to.equal(401);
    expect(await sundew.cli(["users", "remove", email])).to.include({ code: 1 });
  });
});
