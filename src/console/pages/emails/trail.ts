import { atom } from "../../state/atom.ts";
import { href } from "../../state/router.ts";

/** The list of emails that was shown last, so that one email can lead to its neighbours and back. */
export const trail = atom({ href: href("/emails"), ids: [] as readonly string[] });

/** The email that was open last. The keyboard goes on from its row. */
export const lastOpened = atom<string | undefined>(undefined);
