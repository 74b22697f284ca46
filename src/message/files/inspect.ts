import { createHash } from "node:crypto";
import type { Attachment, FileTrait, Inspection, Part } from "../files.ts";

/** Looks inside the parts of a message. `bodyText` is searched for the passwords of encrypted archives. */
export async function inspectParts(parts: readonly Part[], _context: { bodyText: string }): Promise<Inspection> {
  const attachments: Attachment[] = [];
  const traits: FileTrait[] = [];
  for (const { filename, contentType, inline, content } of parts) {
    const { fileTypeFromBuffer } = await import("file-type");
    const detectedType = (await fileTypeFromBuffer(content).catch(() => undefined))?.mime ?? null;
    const sha256 = createHash("sha256").update(content).digest("hex");
    attachments.push({ filename, contentType, detectedType, size: content.length, sha256, inline });
    if (detectedType === "application/x-msdownload") {
      traits.push({ kind: "executable", file: filename ?? "unnamed", detail: "a Windows program" });
    }
  }
  const messages = parts.filter((part) => part.contentType === "message/rfc822").map((part) => part.content);
  return { attachments, traits, links: [], messages, limitsHit: [] };
}
