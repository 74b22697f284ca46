import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { expect } from "chai";
import { settingsWith } from "../../src/config/load.ts";
import { isPublicAddress } from "../../src/outbound/guard.ts";
import { createHttpClient } from "../../src/outbound/http.ts";
import { ensureCertificate } from "../../src/smtp/certificate.ts";
import { cleanUp, later, receiver } from "../events/harness.ts";
import { scratchFolder } from "../support/scratch.ts";

const toLoopback = async () => [{ address: "127.0.0.1", family: 4 }];

function poster({ allow_networks = ["127.0.0.1"], timeout = 30_000, resolve = toLoopback } = {}) {
  const client = createHttpClient({ allow_networks, timeout }, resolve);
  later(client.close);
  return (url) =>
    client.post({ url: new URL(url), headers: {}, body: "x" }).catch((error) => ({ error: error.message }));
}

describe("isPublicAddress", () => {
  const special = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.1
    192.168.1.1 198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::11.0.0.1
    ::a00:1 64:ff9b::a00:1 2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1 nonsense`;

  it("is false for every special range", () => {
    expect(special.split(/\s+/).filter(isPublicAddress)).to.eql([]);
  });

  it("is true just outside them", () => {
    const plain = ["11.0.0.1", "100.128.0.1", "172.32.0.1", "169.255.0.1", "::ffff:11.0.0.1", "2a00::1"];
    expect(plain.filter(isPublicAddress)).to.eql(plain);
  });
});

describe("the webhook HTTP client", () => {
  afterEach(cleanUp);

  it("refuses loopback however it is written, names the setting, and makes no connection", async () => {
    const server = await receiver();
    const post = poster({ allow_networks: [] });
    for (const host of ["127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]", "inside.test"]) {
      expect((await post(`http://${host}:${server.port}/`)).error, host).to.include("webhooks.allow_networks");
    }
    expect(server.connections).to.equal(0);
  });

  it("uses the allowed address of a name that also has others", async () => {
    const server = await receiver();
    const post = poster({ resolve: async () => [{ address: "::1", family: 6 }, ...(await toLoopback())] });
    expect((await post(`http://inside.test:${server.port}/`)).status).to.equal(200);
  });

  it("shares one look-up between requests, and reports one that fails", async () => {
    let asked = 0;
    const resolve = async () => {
      asked++;
      await new Promise(setImmediate);
      throw new Error("no such name");
    };
    const post = poster({ resolve });
    const replies = await Promise.all([post("http://a.test/secret"), post("http://a.test/secret")]);
    expect([asked, replies]).to.eql([1, [{ error: "no such name" }, { error: "no such name" }]]);
  });

  it("follows no redirect", async () => {
    const server = await receiver((_, response) => void response.writeHead(307, { location: "/other" }).end());
    expect((await poster()(server.url)).status).to.equal(307);
    expect(server.requests).to.have.length(1);
  });

  it("sends the URL's user name and password as Basic credentials", async () => {
    const server = await receiver();
    await poster()(`http://:tk%40n@127.0.0.1:${server.port}/`);
    expect(server.requests[0].headers.authorization).to.equal(`Basic ${btoa(":tk@n")}`);
  });

  it("stops reading an endless answer", async () => {
    const server = await receiver((_, response) => {
      const more = () => response.write("x".repeat(65_536), (error) => error || setImmediate(more));
      more();
    });
    const reply = await poster()(server.url);
    expect([reply.status, reply.body.length]).to.eql([200, 8192]);
  });

  it("gives up on a silent server", async () => {
    const server = await receiver(() => {});
    expect(await poster({ timeout: 100 })(server.url)).to.eql({ error: "No answer within 0.1 s." });
  });

  it("takes the status as the answer when the body breaks off", async () => {
    const server = await receiver((_, response) => void response.write("par", () => response.socket.end()));
    expect((await poster()(server.url)).status).to.equal(200);
  });

  it("keeps its connection, and tries again when the server drops a kept one", async () => {
    const server = await receiver();
    const post = poster();
    for (let n = 0; n < 3; n++) await post(server.url);
    expect(server.connections).to.equal(1);
    server.respond = (_, response) => (server.connections === 1 ? void response.socket.destroy() : 204);
    expect((await post(server.url)).status).to.equal(204);
  });

  it("refuses a certificate that it can't verify", async () => {
    const files = await ensureCertificate(settingsWith({ data_dir: scratchFolder() }), "inside.test");
    const server = createServer({ cert: readFileSync(files.certFile), key: readFileSync(files.keyFile) });
    await once(server.listen(0, "127.0.0.1"), "listening");
    later(() => server.close());
    expect((await poster()(`https://inside.test:${server.address().port}/`)).error).to.match(/self.signed/);
  });
});
