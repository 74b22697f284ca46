import Type from "typebox";
import { Failure } from "../config/failure.ts";
import { type Route, route } from "./route.ts";
import { closed } from "./shapes.ts";

/** `obstacle` gives the reason that mail can't be taken, or null. */
export function healthRoutes(obstacle: () => string | null): Route[] {
  const shared = { method: "get", tag: "Service", permission: "public" } as const;
  const response = closed({ status: Type.String({ example: "ok" }) }, { title: "Health" });
  return [
    route({
      ...shared,
      id: "getHealth",
      path: "/healthz",
      summary: "Check that the process is alive",
      description: "Answers as long as Sundew runs. Use it to decide on a restart.",
      response,
      handler: () => ({ status: "ok" }),
    }),
    route({
      ...shared,
      id: "getReadiness",
      path: "/readyz",
      summary: "Check that mail can be taken",
      description:
        "Answers 503, with the reason, while Sundew starts or stops and while the disk is too full for mail.",
      errors: [503],
      response,
      handler() {
        const reason = obstacle();
        if (reason) throw new Failure("unavailable", reason);
        return { status: "ok" };
      },
    }),
  ];
}
