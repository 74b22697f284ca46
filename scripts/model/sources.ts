// What the training and the evaluation know about the corpus's sources.

/** Each fold is left out of training in turn. A source that is not named here goes with the last. */
const FOLDS: readonly RegExp[] = [
  /^foff$/,
  /^(?:cwl|focus-html|markup-optin|tpl-.*|omnivore)$/,
  /^(?:list-nvdimm|archive-news|partiu-flights)$/,
  /^(?:list-usrp|glitchy|unspy-newsletters|zk-.*|circuit-notices)$/,
  /^(?:focus-text|parcels|court-notices|the-batch|cron-weekly|sisimai-bounces)$/,
];

export const FOLD_COUNT = FOLDS.length + 1;

export function foldOf(source: string): number {
  const fold = FOLDS.findIndex((pattern) => pattern.test(source));
  return fold < 0 ? FOLDS.length : fold;
}

export const isOld = (source: string) => /^(?:spamassassin|csdmc2010|nazario|fraud-419|enron)$/.test(source);

/** Real mail from 2019 on. The headline figures count only this. */
export const isModern = (source: string) => !isOld(source) && !/^(?:tpl-|sisimai|model-written)/.test(source);

/** Sources whose wanted mail is from firms: newsletters, offers, receipts and notices. */
export const isCommercial = (source: string) => isModern(source) && !source.startsWith("list-");
