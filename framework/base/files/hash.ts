import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Layout } from "./layout.ts";

/** The SHA-256 of some content, in hex. */
export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A short, stable name for a file's content. Line ends and a byte-order mark, which checkouts vary, do not count. */
export function fingerprint(content: string | Uint8Array): string {
  if (typeof content === "string") return sha256(content.replaceAll("\r\n", "\n")).slice(0, 16);
  if (isUtf8(content)) return fingerprint(new TextDecoder().decode(content));
  // As UTF-8, all invalid bytes would read alike.
  const bytes = Buffer.from(content).toString("latin1").replaceAll("\r\n", "\n");
  return sha256(Buffer.from(bytes, "latin1")).slice(0, 16);
}

/** One fingerprint for many files, of text or not. Line ends, which checkouts vary, do not count. */
export function layoutFingerprint(layout: Layout): string {
  const files = [...layout].map(([path, entry]) => {
    const bytes = "link" in entry ? entry.link : "content" in entry ? entry.content : readFileSync(entry.copyOf);
    return `${path} ${fingerprint(bytes.toString("latin1"))}`;
  });
  return fingerprint(files.sort().join("\n"));
}
