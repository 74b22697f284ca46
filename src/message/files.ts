// What is known about the files that a message carries.

/** An attached file as the MIME structure declares it. */
export interface Part {
  readonly filename: string | null;
  readonly contentType: string;
  readonly contentId: string | null;
  readonly inline: boolean;
  readonly content: Buffer;
}

export interface Attachment {
  readonly filename: string | null;
  /** As declared. */
  readonly contentType: string;
  /** From the bytes. */
  readonly detectedType: string | null;
  readonly size: number;
  readonly sha256: string;
  readonly inline: boolean;
}

/** What a file can be seen to be or to do. The rules decide how much each one matters. */
export type TraitKind =
  | "eicar"
  | "executable"
  | "script"
  | "shortcut"
  | "disk_image"
  | "onenote"
  | "double_extension"
  | "reversed_name"
  | "disguised"
  | "risky_name"
  | "office_macro"
  | "macro_autorun"
  | "remote_template"
  | "office_dde"
  | "rtf_object"
  | "pdf_script"
  | "pdf_action"
  | "html_smuggling"
  | "svg_script"
  | "encrypted_archive"
  | "encrypted_document"
  | "password_in_body"
  | "rare_archive"
  | "archive_bomb"
  | "login_page"
  | "obfuscated_page"
  | "redirect_page"
  | "disguised_page"
  | "calendar_link"
  | "qr_link";

export interface FileTrait {
  readonly kind: TraitKind;
  /** The file's name, after those of the archives that hold it: `a.zip > b.iso > c.exe`. */
  readonly file: string;
  readonly detail: string;
}

/** What a look inside the parts found. */
export interface Inspection {
  /** One for each part, in order. */
  readonly attachments: readonly Attachment[];
  readonly traits: readonly FileTrait[];
  /** URLs inside files: PDFs, QR codes, calendar invites, Office documents, HTML. */
  readonly links: readonly { readonly url: string; readonly file: string; readonly qr: boolean }[];
  /** Attached messages at any depth of archive, as raw bytes for the caller to parse. */
  readonly messages: readonly Buffer[];
  /** The limits that stopped the inspection. Any entry makes the analysis partial. */
  readonly limitsHit: readonly string[];
}
