import { X509Certificate } from "node:crypto";
import { copyFileSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "chai";
import { generate } from "selfsigned";
import { readKeyPair, watchKeyPair } from "../../src/config/certificate-watch.ts";
import { Failure } from "../../src/config/failure.ts";
import { settingsWith } from "../../src/config/load.ts";
import { ensureCertificate } from "../../src/smtp/certificate.ts";
import { scratchFolder } from "../support/scratch.ts";
import { until } from "../support/until.ts";
import { cleanUp, HOSTNAME, later, recordingLog, selfSigned } from "./harness.ts";

const certificateIn = (files) => new X509Certificate(readKeyPair(files).cert);
const ECDSA_WITH_SHA256 = "2a8648ce3d040302";

describe("certificates", () => {
  afterEach(cleanUp);

  it("makes one that names only the host, with a private key file, and keeps it", async () => {
    const folder = scratchFolder();
    const files = await selfSigned(HOSTNAME, folder);
    const made = certificateIn(files);
    expect([made.subject, made.issuer]).to.deep.equal([`CN=${HOSTNAME}`, `CN=${HOSTNAME}`]);
    expect(made.raw.toString("hex")).to.include(ECDSA_WITH_SHA256);
    expect(made.raw.toString("latin1")).not.to.match(/sundew|example/i);
    expect(statSync(files.keyFile).mode & 0o777).to.equal(0o600);
    expect(certificateIn(await selfSigned(HOSTNAME, folder)).fingerprint256).to.equal(made.fingerprint256);
  });

  it("makes another for a new name, a damaged file or an expired certificate", async () => {
    const folder = scratchFolder();
    const files = await selfSigned("old.test", folder);
    expect(certificateIn(await selfSigned(HOSTNAME, folder)).checkHost(HOSTNAME)).to.equal(HOSTNAME);
    writeFileSync(files.keyFile, "");
    expect(certificateIn(await selfSigned(HOSTNAME, folder)).checkHost(HOSTNAME)).to.equal(HOSTNAME);
    const expired = await generate([{ name: "commonName", value: HOSTNAME }], {
      keyType: "ec",
      notBeforeDate: new Date("2001-01-01"),
      notAfterDate: new Date("2002-01-01"),
      extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: HOSTNAME }] }],
    });
    writeFileSync(files.certFile, expired.cert);
    writeFileSync(files.keyFile, expired.private);
    expect(Date.parse(certificateIn(await selfSigned(HOSTNAME, folder)).validTo)).to.be.above(Date.now());
  });

  it("uses the admin's pair, or says in one line what is wrong with it", async () => {
    const [own, other] = [await selfSigned("own.test"), await selfSigned("other.test")];
    const ensure = (cert, key) =>
      ensureCertificate(settingsWith({ "smtp.tls_cert": cert, "smtp.tls_key": key }), HOSTNAME);
    expect(await ensure(own.certFile, own.keyFile)).to.deep.equal(own);
    for (const [cert, key, problem] of [
      [own.certFile, null, "Set both"],
      [own.certFile, `${own.keyFile}.gone`, "ENOENT"],
      [own.keyFile, own.certFile, "must hold a PEM certificate chain"],
      [own.certFile, own.certFile, "must hold a PEM private key"],
      [own.certFile, other.keyFile, "is not the key of"],
    ]) {
      const error = await ensure(cert, key).catch((thrown) => thrown);
      expect(error).to.be.instanceOf(Failure);
      expect(error.message).to.include(problem).and.not.include("\n");
    }
  });

  it("follows a renewal through a symlink swap, and waits out a mismatched or half-written pair", async () => {
    const [first, second, third] = [await selfSigned("1.test"), await selfSigned("2.test"), await selfSigned("3.test")];
    const live = join(scratchFolder(), "live");
    const files = { certFile: join(live, "smtp.crt"), keyFile: join(live, "smtp.key") };
    symlinkSync(dirname(first.certFile), live);
    const { log, lines } = recordingLog();
    const renewals = [];
    later(watchKeyPair(files, log, ({ cert }) => renewals.push(new X509Certificate(cert).subject), 5));

    symlinkSync(dirname(second.certFile), `${live}.new`);
    renameSync(`${live}.new`, live);
    await until(() => lines.length === 1);
    copyFileSync(third.keyFile, files.keyFile);
    await until(() => lines.length === 2);
    const pem = readFileSync(third.certFile, "utf8");
    writeFileSync(files.certFile, pem + pem.slice(0, 200));
    await until(() => lines.length === 3);
    expect(renewals).to.deep.equal(["CN=2.test"]);
    writeFileSync(files.certFile, pem);
    await until(() => lines.length === 4);
    expect(renewals).to.deep.equal(["CN=2.test", "CN=3.test"]);
  });
});
