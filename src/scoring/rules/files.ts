// One rule for each trait that a file can have, and those for ClamAV's verdict.
import type { TraitKind } from "../../message/files.ts";
import type { Rule } from "../rule.ts";
import type { Category } from "../verdict.ts";

const traits: Readonly<Record<TraitKind, readonly [Category, string]>> = {
  eicar: ["malware", "A file is the EICAR antivirus test file."],
  executable: ["malware", "A file is a program or an installer."],
  script: ["malware", "A file is a script that runs when it is opened."],
  shortcut: ["malware", "A file is a shortcut, which starts a program or reaches for a remote share."],
  disk_image: ["malware", "A file is a disk image, whose contents can escape Windows' warnings about downloads."],
  onenote: ["malware", "A file is a OneNote section, which can hide a program behind a button."],
  double_extension: ["malware", "A file that runs is named like a document."],
  reversed_name: ["malware", "A file's name uses a right-to-left override to hide its extension."],
  disguised: ["malware", "A file's name says document or picture, but its bytes say otherwise."],
  risky_name: ["malware", "A file is named like a program, though it is not one."],
  office_macro: ["malware", "A document contains macros."],
  macro_autorun: ["malware", "A macro starts by itself, and runs or downloads something."],
  remote_template: ["malware", "A document loads a template or an object from the internet."],
  office_dde: ["malware", "A document starts a program through DDE."],
  rtf_object: ["malware", "An RTF document embeds an object."],
  pdf_script: ["malware", "A PDF contains JavaScript, beyond the usual formatting of form fields."],
  pdf_action: ["malware", "A PDF starts a program, reaches for a remote share, or acts as soon as it is opened."],
  html_smuggling: ["malware", "An attached page puts a file together and saves it."],
  svg_script: ["malware", "An SVG image contains script."],
  encrypted_archive: ["malware", "An archive is encrypted, so scanners can't see into it."],
  encrypted_document: ["malware", "A document is encrypted, so scanners can't see into it."],
  password_in_body: ["malware", "An encrypted file comes with its password, so it keeps out only scanners."],
  rare_archive: ["malware", "An archive is in an obsolete format that few scanners open."],
  archive_bomb: ["malware", "An archive expands to an enormous size."],
  login_page: ["phishing", "An attached page asks for a password."],
  obfuscated_page: ["phishing", "An attached page hides its content or its code behind an encoding."],
  redirect_page: ["phishing", "An attached page sends the browser on to a web site."],
  disguised_page: ["phishing", "An attached page is named like a document."],
  calendar_link: ["phishing", "A calendar invitation links to something other than a meeting service."],
  qr_link: ["phishing", "A picture holds a QR code that leads to a web site."],
};

const traitRules = Object.entries(traits).map(
  ([kind, [category, description]]): Rule => ({
    code: `file_${kind}`,
    category,
    description,
    check: ({ message }) =>
      message.fileTraits
        .filter((trait) => trait.kind === kind)
        .slice(0, 3)
        .map(({ file, detail }) => `${file}: ${detail}`)
        .join("; ") || null,
  }),
);

/** ClamAV's own and third-party signatures also cover mail that carries no malware, and say so in their names. */
function categoryOf(signature: string): Category {
  if (/\bphish(?:ing)?\b/i.test(signature)) return "phishing";
  return /\.(?:junk|spam[a-z]*|scam\d*|jurlbla?)\./i.test(signature) ? "spam" : "malware";
}

const antivirusRule = (code: string, category: Category, description: string): Rule => ({
  code,
  category,
  description,
  check({ facts: { antivirus } }) {
    const signature = antivirus.detail ?? "unnamed signature";
    return antivirus.status === "infected" && categoryOf(signature) === category ? signature : null;
  },
});

export const fileRules: readonly Rule[] = [
  ...traitRules,
  antivirusRule("file_antivirus", "malware", "ClamAV found malware."),
  antivirusRule("file_antivirus_phishing", "phishing", "A ClamAV signature for phishing matched."),
  antivirusRule("file_antivirus_spam", "spam", "A ClamAV signature for spam matched."),
];
