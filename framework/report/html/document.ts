// The file around a page: the bundled components, their styles and the data, with nothing left to fetch.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { shippedFile } from "../../base/files/shipped.ts";
import { escapeXml } from "../../base/text/escape.ts";
import { blotOut } from "../../base/text/secret-forms.ts";
import { printable } from "../../base/text/terminal.ts";
import type { LedgerPage } from "./ledger-data.ts";
import type { RunPage } from "./run-data.ts";

export type Page = RunPage | LedgerPage;

/** JSON in which no text can pass for other text, by control characters or by reordering. It holds no secret. */
export function pageJson(data: unknown): string {
  return JSON.stringify(data, (_, value) => (typeof value === "string" ? printable(blotOut(value)) : value));
}

/** JSON as the page holds it: compressed, and in base64, which cannot spell markup. */
export function pack(json: string): string {
  return gzipSync(json).toString("base64");
}

/** `packs` hold what the page opens only on demand. */
export function htmlDocument(title: string, page: Page, packs: string[] = []): string {
  const [script, style] = [bundled("page.js"), bundled("page.css")];
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  const holder = (name: string | number, packed: string): string =>
    `<script type="text/plain" id="pack-${name}">${packed}</script>`;
  return [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
    `<title>${escapeXml(title)}</title><style>${style}</style></head><body>`,
    `<noscript>${escapeXml(title)}. The rest of this page needs JavaScript.</noscript>`,
    holder("page", pack(pageJson(page))),
    ...packs.map((packed, index) => holder(index, packed)),
    `<script>${script}</script></body></html>\n`,
  ].join("\n");
}

function bundled(file: string): string {
  return readFileSync(shippedFile(`dist/report/html/bundle/${file}`), "utf8");
}

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
