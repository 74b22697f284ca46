// A real alert and its forgery say the same words. They differ in whether the name, the address and the links agree.
import { GENERATED } from "../text/randomness.ts";
import { type Destination, isUnaccounted } from "./destinations.ts";
import type { Prose } from "./prose.ts";
import type { Sender } from "./sender.ts";

/**
 * `consistent`: they agree. `suspect`: one of them is false or of a throwaway kind. `conversation`: a reply in a thread.
 * `plain`: there is no telling, as with most mail from people.
 */
export type Coherence = "consistent" | "conversation" | "plain" | "suspect";

/** Firms use their own name. A domain that was bought or stolen for one mailing has nothing to do with its text. */
export function namesItself({ domain, free }: Sender, { folded }: Prose): boolean {
  const name = domain.label.replaceAll("-", "");
  if (free || name.length < 3) return false;
  if (name.length < 6) return folded.includes(` ${name} `);
  // "kingarthurbaking" is written "King Arthur Baking".
  for (let at = folded.indexOf(name.slice(0, 2)); at >= 0; at = folded.indexOf(name.slice(0, 2), at + 1)) {
    if (
      folded[at - 1] === " " &&
      folded
        .slice(at, at + name.length * 2)
        .replaceAll(" ", "")
        .startsWith(name)
    )
      return true;
  }
  return false;
}

/** From a brand as such, and not from one of its staff. */
function speaksAsBrand({ owner, nameFit, local }: Sender): boolean {
  return (
    owner !== null &&
    (nameFit === "domain" || nameFit === "role" || /reply|service|support|info|notif|account|secur/.test(local))
  );
}

/** Brands sign all the mail that they send in their own name. */
export function isUnsignedBrand(sender: Sender): boolean {
  return sender.signed === false && speaksAsBrand(sender);
}

/** A brand's address, no signature to bear it out, and not one link to the brand. */
export function leavesBrand(sender: Sender, destinations: readonly Destination[]): boolean {
  return !sender.signed && speaksAsBrand(sender) && destinations.length > 0 && destinations.every(isUnaccounted);
}

const linkCount = (some: readonly Destination[]) => some.reduce((sum, { links }) => sum + links.length, 0);

function isRisky({ standing, abusedSuffix, randomness }: Destination): boolean {
  return standing !== "foreign" || abusedSuffix || randomness >= GENERATED;
}

export function coherenceOf(
  sender: Sender,
  destinations: readonly Destination[],
  selfNamed: boolean,
  inThread: boolean,
): Coherence {
  if (sender.falseBrand?.plain || sender.imitates || (sender.randomness >= GENERATED && !selfNamed)) return "suspect";
  if (inThread) return "conversation";
  const all = linkCount(destinations);
  const unaccounted = destinations.filter((each) => isUnaccounted(each) && each.standing !== "chat");
  // A forgery whose links all lead to the brand has nothing to gain.
  const harmless = all > 0 && destinations.every(({ standing }) => standing === "own");
  if ((isUnsignedBrand(sender) && !harmless) || (sender.domain.shared && !sender.known && !selfNamed)) return "suspect";
  if (sender.abusedSuffix && sender.nameFit !== "domain" && !selfNamed) return "suspect";
  if (destinations.some(({ imitates, bait }) => imitates || bait) || linkCount(unaccounted.filter(isRisky)) * 4 > all)
    return "suspect";
  if (sender.falseBrand && !sender.free && !sender.platform && !selfNamed && !sender.foldedName.includes(" via "))
    return "suspect";
  if (leavesBrand(sender, destinations)) return "suspect";
  if (sender.free || sender.falseBrand || sender.abusedSuffix || isUnsignedBrand(sender)) return "plain";
  const owned = destinations.some(({ standing }) => standing === "own");
  const hosted = owned && (sender.platform || !sender.host);
  if (
    sender.known ||
    hosted ||
    sender.nameFit === "domain" ||
    (selfNamed && sender.nameFit !== "role" && (sender.nameFit !== "none" || sender.domain.label.length > 6))
  ) {
    const accounted = unaccounted.length === 0 ? all > 0 || sender.known : owned && linkCount(unaccounted) * 3 <= all;
    return accounted ? "consistent" : "plain";
  }
  const automated = sender.nameFit === "none" && (sender.signed || /reply|notif/.test(sender.local));
  return automated && owned && unaccounted.length === 0 ? "consistent" : "plain";
}
