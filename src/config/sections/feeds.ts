export const feeds = {};
