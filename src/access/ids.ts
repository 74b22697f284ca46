import { defineIds } from "../store/ids.ts";

export const auditIds = defineIds("aud", "audit entry");
export const keyIds = defineIds("key", "API key");
export const userIds = defineIds("usr", "user");
