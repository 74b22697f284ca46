import type { Attachment } from "../message/files.ts";
import { attachmentIds } from "./ids.ts";
import type { Attachment as Shown } from "./shapes.ts";

export function presentAttachments(attachments: readonly Attachment[]): Shown[] {
  return attachments.map((each, position) => ({
    attachment_id: attachmentIds.format(position + 1),
    filename: each.filename,
    content_type: each.contentType,
    detected_type: each.detectedType,
    size: each.size,
    sha256: each.sha256,
    inline: each.inline,
  }));
}
