/** For each consonant, the letters that follow it in European words and in romanised Chinese and Japanese. */
const FOLLOWERS: Readonly<Record<string, string>> = {
  b: "bcdjlmrst",
  c: "chklmrstz",
  d: "bcdfghlmnprstvw",
  f: "flrst",
  g: "bghlmnrstz",
  h: "bclmnrstw",
  j: "k",
  k: "bfhklmnprstw",
  l: "bcdfghklmnprstvwz",
  m: "bcdflmnpst",
  n: "bcdfghjklmnpqrstvwxz",
  p: "cdfhlmprst",
  q: "",
  r: "bcdfghklmnprstvwz",
  s: "bcdfghklmnpqrstvwz",
  t: "bcdfghlmnprstvwz",
  v: "r",
  w: "bhlnrsw",
  x: "cpt",
  z: "hwz",
};

function awkwardness(name: string): number {
  let score = 0;
  let run = 0;
  for (let at = 0; at < Math.min(name.length, 64); at++) {
    const letter = name.charAt(at);
    const next = name.charAt(at + 1);
    const followers = FOLLOWERS[letter];
    run = followers === undefined ? 0 : run + 1;
    if (run >= 5) score += 0.5;
    if (followers !== undefined && FOLLOWERS[next] !== undefined && !followers.includes(next)) score++;
    else if (letter === "q" && next >= "a" && next !== "u") score++;
    else if (letter >= "0" && letter <= "9" && next >= "a") score += 0.75;
  }
  // Initials are hard to say too, and long names have a seam between each pair of words.
  return name.length <= 4 ? Math.min(score, 1) : Math.max(0, score - Math.max(0, name.length - 12) / 8);
}

export const GENERATED = 3;

/** How far a name is from anything that a person would choose. From GENERATED up, a program very likely chose it. */
export function randomness(name: string): number {
  // Initials before a word, as in "hgcbroadband", are a person's choice.
  return name.length >= 9 && awkwardness(name.slice(3)) <= 1 ? Math.min(1, awkwardness(name)) : awkwardness(name);
}
