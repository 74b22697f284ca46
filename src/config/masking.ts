/** API keys and sign-in tokens, apart from the start that a key is recognised by. */
const ownSecret = /(sd[wt]_[0-9a-f]{6})[0-9a-f]{42}/g;

/** A secret that was sent in the wrong place, as an id or under a misspelt parameter, must not be repeated. */
export function maskSecrets(text: string): string {
  return text.replace(ownSecret, "$1…");
}
