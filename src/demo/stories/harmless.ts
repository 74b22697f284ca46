import { files } from "../files.ts";
import { audiences, LEAKY, PENDING, SOUND } from "../honeypots.ts";
import type { Story } from "../story.ts";

const { staff } = audiences;

export const harmless: readonly Story[] = [
  {
    daily: 0.45,
    to: [LEAKY],
    posture: "established",
    countries: "US",
    fromName: "Kestrel & Pine Outfitters",
    from: "journal@kestrelpine.example",
    subject: "Trail notes: [packing for wet weather|how we repair zips|three walks by the coast|caring for wool]",
    text: "Hello,\n\nThis week in the journal, our workshop explains [why a jacket wets out and how to proof it again|what goes into a repair|how to dry boots without cracking them]. We have also added the winter opening hours of the shop.\n\n{link}\n\nYou get this letter because you have an account with us. You can change that in your settings.",
    link: "https://www.{site}/journal",
    button: "Read the journal",
    list: true,
  },
  {
    daily: 0.2,
    to: [SOUND],
    posture: "established",
    countries: "GB",
    fromName: "Alderbrook Savings",
    from: "statements@alderbrook.example",
    subject: "[Your statement is ready|Changes to our branch hours|Interest has been added to your savings]",
    text: "Hello,\n\nThere is a new letter about your savings in the Alderbrook app. You don't need to do anything.\n\nWe never ask for your details by email.\n\nAlderbrook Savings",
  },
  {
    daily: 1.3,
    to: staff.slice(2, 3),
    posture: "established",
    countries: "DE FI",
    fromName: "[Ilo Brandvold|Nessa Corriwick|Teo Halvane|Wren Adeyemo-Falk]",
    from: "users@lists.quillmake.example",
    subject:
      "Re: [build fails with the new linker|caching of generated headers|release candidate 4.2|docs for the plugin API|flaky test on ARM]",
    text: "[> Has anyone else seen this since the update?|> I think the patch is fine, but it needs a test.|> Which version are you running?]\n\n[I can reproduce it here. The cache key leaves out the compiler flags, so the old object file is used.|Thanks, that was it. I had an old copy of the library in my path.|I have pushed a fix to the branch and added a regression test.|I'd rather keep the old default and mention it in the release notes.]\n\n[I'll look at the rest tomorrow.|Let me know if that works for you.|Comments welcome.]\n\n-- \nquillmake-users mailing list\n{link}",
    link: "https://{site}/archive",
    list: true,
  },
  {
    daily: 0.7,
    to: staff.slice(0, 1),
    posture: "established",
    countries: "NL CH DK",
    fromName: "Textile Forum Wendmark",
    from: "programm@textilforum-wendmark.example",
    subject: "[Das Programm für den Frühling|Protokoll der letzten Sitzung|Die Folien zum Vortrag]",
    text: "Guten Tag,\n\nvielen Dank für die Teilnahme am letzten Treffen. Im Anhang finden Sie [das Protokoll|die Folien|das Programm]. Die nächste Sitzung findet wie gewohnt im kleinen Saal statt.\n\nViele Grüße\nDas Organisationsteam",
    file: files.plainPdf("Unterlagen-{ref}.pdf"),
    list: true,
  },
  {
    daily: 0.9,
    to: [PENDING, ...staff],
    posture: "established",
    countries: "GB IE CA AU SE JP FR",
    fromName: "[Marit Ollenshaw|Joss Penhallick|Ines Dravecourt|Kit Sunderlay]",
    from: "office@[larkmoor|brindlewick-studio|ottery-looms].example",
    subject: "[Thursday's meeting|Samples arrived|Notes from our call|Wrong address?|Visit next month]",
    text: "Hi {name},\n\n[Thanks for the notes from last week. I have gone through them and only have two small comments.|The samples arrived this morning, and the grey one is closest to what we had in mind.|I'm not sure that I have the right address, as I found it in an old thread.|We have moved the meeting to the afternoon, since the room was taken.]\n\n[Could we talk it over on Tuesday?|No hurry, I am away until Monday.|I'll bring the drawings along.]\n\n[Thanks|Best wishes|See you then]",
  },
  {
    daily: 0.2,
    to: staff,
    posture: "established",
    countries: "GB",
    fromName: "Larkmoor Reception",
    from: "reception@larkmoor.example",
    subject: "Fwd: Fwd: Fwd: Parking",
    text: "Passing this on, as it came to me by mistake.",
    file: files.deepForward("Parking.eml"),
  },
];
