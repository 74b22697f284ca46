export const syslog = {};
