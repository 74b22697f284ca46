// One launch serves all the console's tests.
import { needProgram } from "../support/programs.ts";
import { launchChromium } from "./browser.ts";

let launching;

after(async () => (await launching)?.close());

/** Skips the suite, saying so, when there is no browser. */
export function needBrowser(suite) {
  if (!process.env.CHROMIUM) needProgram(suite, "chromium");
  launching ??= launchChromium();
  return launching;
}
