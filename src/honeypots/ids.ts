import { defineIds } from "../store/ids.ts";

export const honeypotIds = defineIds("hp", "honeypot");
