import { expect } from "chai";
import { shownUrl } from "../../src/events/secrets.ts";

describe("a webhook's URL as it is shown", () => {
  for (const [url, format, shown] of [
    ["https://soc.example/in?team=a", "json", "https://soc.example/in?team=a"],
    ["https://me:pw@soc.example/in", "json", "https://me:***@soc.example/in"],
    ["https://token@soc.example/in", "json", "https://***@soc.example/in"],
    ["https://:token@push.example:8443/topic?auth=x", "ntfy", "https://push.example:8443/***"],
    ["https://hooks.slack.com/services/a/b/c", "json", "https://hooks.slack.com/***"],
  ]) {
    it(`is ${shown} for ${format}`, () => expect(shownUrl({ url, format })).to.equal(shown));
  }
});
