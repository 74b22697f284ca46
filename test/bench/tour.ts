// One call of every operation that queries.ts does not time. `round` keeps the names of each pass apart.
import { plainMail } from "../support/mail.ts";
import { until } from "../support/until.ts";
import { TRAP } from "./load.ts";

const range = (count) => [...Array(count).keys()];

async function honeypots(call, round) {
  const given = (n) => ({ email_address: `tour${round}-${n}@tour.test`, purpose: "monitoring" });
  const { id } = await call("POST /v1/honeypots", [], given("x"));
  await call("GET /v1/honeypots/{id}", [id]);
  await call("PATCH /v1/honeypots/{id}", [id], { status: "pending" });
  await call("DELETE /v1/honeypots/{id}", [id]);
  for (const count of [10, 10_000]) {
    const bulk = (method, body) =>
      call(`${method} /v1/honeypots/bulk`, [], body, { name: `${method} /v1/honeypots/bulk (${count})` });
    const ids = (await bulk("POST", range(count).map(given))).map((each) => each.id);
    await bulk("PATCH", { ids, updates: { status: "pending" } });
    await bulk("DELETE", { ids });
  }
  await call("POST /v1/honeypots/generate", [], {
    domain: "tour.test",
    vendors: [{ name: `Shop ${round}`, domains: ["shop.test"] }],
  });
  await call("POST /v1/honeypots/import", [], {
    list: range(10)
      .map((n) => given(n).email_address)
      .join("\n"),
  });
}

async function emails(call) {
  const [{ id }, ...rest] = await call("GET /v1/emails?attachment_count=gt:0&limit=100&fields=id");
  for (const part of ["", "/raw", "/arf"]) await call(`GET /v1/emails/{id}${part}`, [id]);
  const [{ attachment_id }] = await call("GET /v1/emails/{id}/attachments", [id]);
  await call("GET /v1/emails/{id}/attachments/{attachment_id}", [id, attachment_id]);
  await call("PATCH /v1/emails/{id}", [id], { label: "phishing" });
  await call("DELETE /v1/emails/{id}", [id]);
  await call(
    "DELETE /v1/emails/bulk",
    [],
    { ids: rest.slice(0, 25).map((each) => each.id) },
    { name: "DELETE /v1/emails/bulk (25)" },
  );
}

async function intel(call, round) {
  const campaign = (await call("GET /v1/campaigns?threat_type=phishing&sort=email_count:desc"))[round].id;
  await call("GET /v1/campaigns/{id}", [campaign]);
  await call("PATCH /v1/campaigns/{id}", [campaign], { status: "investigating" });
  await call("GET /v1/campaigns/{id}/export", [campaign]);
  await call("POST /v1/campaigns/{id}/block", [campaign], { types: ["url"] });
  await call("DELETE /v1/campaigns/{id}/block", [campaign]);
  await call("POST /v1/campaigns/{id}/relabel", [campaign], { label: "phishing" });

  const leak = (await call("GET /v1/leaks"))[round].id;
  const { senders } = await call("GET /v1/leaks/{id}", [leak]);
  await call("GET /v1/leaks/{id}/emails", [leak]);
  await call("PATCH /v1/leaks/{id}", [leak], { status: "acknowledged" });
  await call("POST /v1/leaks/{id}/expect", [leak], {
    sender: senders.findLast((each) => /^[\w.@-]+\.\w+$/.test(each.sender)).sender,
  });

  const [indicator] = await call("GET /v1/indicators?value=23.0.0.0");
  await call("GET /v1/indicators/{id}", [indicator.id]);
  await call("GET /v1/indicators/{id}/emails", [indicator.id]);
  await call("GET /v1/indicators/emails?value=23.0.0.0");
}

async function feeds(call, round, paths) {
  for (const list of ["blocks", "allowlist"]) {
    const { id } = await call(`POST /v1/feeds/${list}`, [], { value: `tour${round}.example` });
    await call(`DELETE /v1/feeds/${list}/{id}`, [id]);
  }
  await call("GET /v1/feeds/evidence?value=23.0.0.0");
  for (const path of paths.filter((each) => /^\/(v1\/feeds|taxii2)/.test(each) && !/\{|evidence/.test(each)))
    await call(`GET ${path}`);
  await call("GET /v1/feeds/misp/{uuid}.json", Object.keys(await call("GET /v1/feeds/misp/manifest.json")));

  const collection = "GET /v1/feeds/taxii/collections/{collection}/";
  const [{ id }] = (await call("GET /v1/feeds/taxii/collections/")).collections;
  for (const part of ["", "manifest/"]) await call(collection + part, [id]);
  const { objects } = await call(`${collection}objects/`, [id]);
  for (const part of ["", "versions/"]) await call(`${collection}objects/{object}/${part}`, [id, objects.at(-1).id]);
}

async function reports(call, round) {
  const template = await call("POST /api/v1/reports/templates", [], {
    name: `Tour ${round}`,
    sections: [{ id: "top_threats", order: 1 }],
  });
  await call("GET /api/v1/reports/templates");
  await call("DELETE /api/v1/reports/templates/{template_id}", [template.id]);

  const definition = {
    name: "Tour",
    type: "daily_digest",
    format: "json",
    schedule: { frequency: "daily", time: "08:00", timezone: "UTC" },
  };
  const { id } = await call("POST /v1/reports", [], definition);
  await call("POST /v1/reports/{id}/generate", [id]);
  const [instance] = await until(async () => {
    const { instances } = await call("GET /api/v1/reports/{report_id}/instances?status=completed", [id]);
    return instances.length > 0 && instances;
  });
  await call("GET /api/v1/reports/instances/{instance_id}/download", [instance.instance_id]);
  for (const path of [
    "/v1/reports",
    "/v1/reports/{id}",
    "/v1/reports/{id}/download",
    "/api/v1/reports",
    "/api/v1/reports/{report_id}",
  ]) {
    await call(`GET ${path}`, [id]);
  }
  await call("DELETE /v1/reports/{id}", [id]);

  const other = (await call("POST /api/v1/reports", [], definition)).id;
  await call("PUT /api/v1/reports/{report_id}", [other], { name: "Renamed" });
  for (const action of ["pause", "resume"]) await call(`PUT /api/v1/reports/{report_id}/${action}`, [other]);
  await call("DELETE /api/v1/reports/{report_id}", [other]);
}

async function webhooks(call, url, { capture }) {
  const id = [(await call("POST /v1/webhooks", [], { url, events: ["email.received"] })).webhook_id];
  await capture(TRAP, plainMail());
  await call("GET /v1/webhooks");
  await call("GET /v1/webhooks/{id}", id);
  await call("PATCH /v1/webhooks/{id}", id, { filters: { min_score: 75 } });
  for (const action of ["test", "disable", "enable", "redeliver"]) await call(`POST /v1/webhooks/{id}/${action}`, id);
  const [delivery] = await call("GET /v1/webhooks/{id}/deliveries", id);
  await call("POST /v1/webhooks/{id}/deliveries/{delivery_id}/redeliver", [...id, delivery.id]);
  await call("DELETE /v1/webhooks/{id}", id);
}

async function access(call, round, cli) {
  const key = [(await call("POST /v1/api-keys", [], { name: "Tour", permissions: ["emails:read"] })).key_id];
  await call("GET /v1/api-keys");
  await call("GET /v1/api-keys/{id}", key);
  await call("PATCH /v1/api-keys/{id}", key, { name: "Renamed" });
  await call("POST /v1/api-keys/{id}/regenerate", key);
  await call("DELETE /v1/api-keys/{id}", key);

  const email = `tour${round}@example.test`;
  const { id } = await call("POST /v1/users", [], { email, role: "analyst" });
  for (const path of ["", "/me", "/{id}"]) await call(`GET /v1/users${path}`, [id]);
  await call("PATCH /v1/users/me", [], { timezone: "UTC" });
  await call("PATCH /v1/users/{id}", [id], { role: "viewer" });
  await call("POST /v1/auth/login", [], { email });
  const [, token] = /token=(\w+)/.exec((await cli(["users", "login-link", email])).stdout);
  const { refresh_token } = await call("POST /v1/auth/verify", [], { token });
  const { access_token } = await call("POST /v1/auth/refresh", [], { refresh_token });
  await call("POST /v1/auth/logout", [], undefined, { secret: access_token });
  await call("DELETE /v1/users/{id}", [id]);
}

export async function tour(call, round, sundew, webhookUrl) {
  await honeypots(call, round);
  await emails(call);
  await intel(call, round);
  await feeds(call, round, Object.keys(sundew.api.document.paths));
  await reports(call, round);
  await webhooks(call, webhookUrl, sundew);
  await access(call, round, sundew.cli);
  for (const path of ["/v1/status", "/metrics", "/healthz", "/readyz", "/openapi.json"]) await call(`GET ${path}`);
}
