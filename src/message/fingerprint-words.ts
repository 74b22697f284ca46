// Words that running text can't do without, and that lists of names and random dictionary words lack.
// Changing them changes every fingerprint: mail then no longer joins the campaigns that exist.
const byLanguage = {
  en: "the a an and or but if of to in on at by for from with as is are was were be been has have had will can may not no this that these it its we our us you your i my me he his she her they their all any so do please",
  de: "der die das den dem des ein eine einen einer und oder ist sind wird werden wurde hat haben nicht mit von zu zum zur für auf im bei sie ihr ihre ihren wir uns unser ich du dein deine es",
  fr: "le la les un une de et ou est sont dans pour par sur avec que qui ne pas ce cette vous votre vos nous notre je au aux en",
  es: "el los las una y del al con por para su sus se lo usted tu nuestro ha",
  pt: "o os um uma e da dos na em com não seu sua você foi ao",
  it: "il gli di che per della non è tuo tua suo sono",
  nl: "het een van voor met op te niet uw u wij zijn dat",
  pl: "w z się nie jest że",
  sv: "och att är på av för din og er til",
  tr: "ve bir bu için ile",
  id: "yang dan untuk anda dengan ini kami",
  ru: "и в на с не что по для это вы ваш мы к от",
  ar: "في من على إلى عن أن",
};

export const functionWords: readonly string[] = Object.values(byLanguage).flatMap((words) => words.split(" "));

/** A sentence with one of these belongs to a header, a footer or a disclaimer. */
export const boilerplateWords: readonly string[] = `
  unsubscribe unsubscribed subscribed browser confidential privileged addressee disclaimer copyright reserved
  preferences sponsored abmelden abbestellen désinscrire désabonner navigateur`
  .trim()
  .split(/\s+/);
