import { duration, optional, setting, text } from "../kinds.ts";

const socket = text("the path of a socket, such as /run/clamav/clamd.ctl, or host:port", (value) => {
  const port = Number(/^\S+:(\d+)$/.exec(value)?.[1]);
  return value.includes("/") ? !value.includes("://") : port > 0 && port < 65536;
});

export const clamav = {
  socket: setting(optional(socket), null, "clamd's socket, as a path or `host:port`. Unset means no ClamAV scan."),
  timeout: setting(duration, "8s", "The time to wait for clamd's verdict. A message without one is scanned later."),
};
