/** For a command that the user will paste. An address may hold `$`, a backtick or a quote. */
export const shellWord = (text: string) => (/^[\w@:/.,=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
