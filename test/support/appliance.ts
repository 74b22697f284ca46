// Runs the real binary on loopback, in a folder of its own, with DNS off.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../../src/config/package.ts";
import { variableOf } from "../../src/config/settings.ts";
import { apiClient } from "./api.ts";
import { scratchFolder } from "./scratch.ts";
import { sendMail } from "./smtp-client.ts";
import { until } from "./until.ts";

export const binary = packagePath("bin/sundew.js");

/** `settings` are by dotted name, such as { "smtp.max_recipients": 2 }. */
export function environmentFor(dataDir, settings = {}) {
  const all = {
    data_dir: dataDir,
    "smtp.host": "127.0.0.1",
    "smtp.port": 0,
    "http.port": 0,
    "dns.enabled": false,
    ...settings,
  };
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SUNDEW_"));
  const own = Object.entries(all).map(([name, value]) => [
    variableOf(name),
    typeof value === "object" ? JSON.stringify(value) : String(value),
  ]);
  return Object.fromEntries([...inherited, ...own]);
}

/** Resolves with { code, stdout, stderr, json }, whatever the exit code. */
export function runCli(args, { dataDir = scratchFolder(), settings = {}, input = "" } = {}) {
  return new Promise((resolve) => {
    const options = { env: environmentFor(dataDir, settings), maxBuffer: 2 ** 28 };
    const child = execFile(process.execPath, [binary, ...args], options, (_, stdout, stderr) =>
      resolve({
        code: child.exitCode,
        stdout,
        stderr,
        get json() {
          if (stdout === "") throw new Error(`sundew ${args.join(" ")} printed nothing: ${stderr}`);
          return JSON.parse(stdout);
        },
      }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Starts `sundew serve` and resolves when it is ready. `prefix` is a command to run it under, such as strace. */
export async function serve({ dataDir = scratchFolder(), settings = {}, env = {}, prefix = [] } = {}) {
  const [program, ...args] = [...prefix, process.execPath, binary, "serve"];
  const child = spawn(program, args, { env: { ...environmentFor(dataDir, settings), ...env } });
  const exited = once(child, "close").then(([code]) => code);
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill).setMaxListeners(0);
  exited.then(() => process.off("exit", kill));

  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => {
    output.stdout += chunk;
  });
  const ready = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on("line", (line) => {
      output.stderr += `${line}\n`;
      if (line.includes('"msg":"ready"')) resolve(JSON.parse(line));
    });
    exited.then((code) => reject(new Error(`sundew serve ended with ${code}: ${output.stderr}`)));
  });
  return {
    dataDir,
    child,
    output,
    smtpPort: ready.smtp_port,
    url: `http://127.0.0.1:${ready.http_port}`,
    /** Resolves with the exit code. */
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** A running appliance with an admin key. To restart it, pass its `dataDir` and `key` again. */
export async function startSundew({ key = undefined, ...options } = {}) {
  const server = await serve(options);
  const cli = (args, input = "") =>
    runCli(args, { dataDir: server.dataDir, settings: { "http.public_url": server.url, ...options.settings }, input });
  const adminKey =
    key ?? (await cli(["keys", "create", "--name", "test", "--permissions", "admin", "--json"])).json.key;
  const api = await apiClient(server.url, adminKey);
  const send = (to, raw, more = {}) => sendMail({ port: server.smtpPort, to, raw, ...more });
  return {
    ...server,
    key: adminKey,
    api,
    cli,
    send,
    /** A client with a new key that has these permissions. */
    async apiWith(permissions, more = {}) {
      return api.as((await api.data("POST", "/v1/api-keys", { name: "test", permissions, ...more })).key);
    },
    addHoneypot: (email_address, more = {}) =>
      api.data("POST", "/v1/honeypots", { email_address, purpose: "monitoring", ...more }),
    /** Sends a message, waits for its analysis, and resolves with its (first) email in full. */
    async capture(to, raw, more = {}) {
      const [newest] = await api.data("GET", "/v1/emails?sort=id:desc&limit=1");
      const reply = await send(to, raw, more);
      if (!reply.startsWith("250")) throw new Error(`The message was refused: ${reply}`);
      const path = `/v1/emails?limit=1${newest ? `&id=gt:${newest.id}` : ""}`;
      const { id } = await until(async () => (await api.data("GET", path))[0]);
      return api.data("GET", `/v1/emails/${id}`);
    },
  };
}
