export const intel = {};
