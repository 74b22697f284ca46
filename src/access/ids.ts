import { defineIds } from "../store/ids.ts";

export const keyIds = defineIds("key", "API key");
export const userIds = defineIds("usr", "user");
