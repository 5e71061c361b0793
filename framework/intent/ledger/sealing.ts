// Encrypted records. The ciphers are loaded only when one is written or opened.
import { randomBytes, randomUUID } from "node:crypto";
import { sha256 } from "../../base/files/hash.ts";
import { InputError } from "../../base/input/problem.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import type { Seal, TracedFile } from "../../record/intents.ts";

/** Returns the text inside a seal, or nothing where it is damaged or for other keys. */
export type Opener = (seal: Seal) => Promise<string | undefined>;

/** Encrypts a record of one file. */
export async function sealOf(record: object, file: TracedFile, recipients: string[]): Promise<Seal> {
  const { armor, Encrypter } = await import("age-encryption");
  const encrypter = new Encrypter();
  for (const recipient of recipients) encrypter.addRecipient(recipient);
  const { path, content_hash = null, change_hash, out_of_scope } = file;
  const salt = randomBytes(16).toString("hex");
  // A new or deleted file has no change hash. It gets one anyway, so that a sealed record does not reveal which kind it is.
  const change_digest = digestOf(salt, path, change_hash ?? randomUUID());
  // Given text in place of a stream, the library loads Node's HTTP client to collect the result, which slows a hook.
  const encrypted = await encrypter.encrypt(new Blob([`${JSON.stringify(record)}\n`]).stream());
  const chunks: Uint8Array[] = [];
  for await (const chunk of encrypted) chunks.push(chunk);
  return {
    age: armor.encode(Buffer.concat(chunks)),
    files: [{ salt, digest: digestOf(salt, path, content_hash), change_digest, out_of_scope }],
  };
}

/** `hash` is null for a deleted file. */
export function digestOf(salt: string, path: string, hash: string | null): string {
  return sha256([salt, path, hash ?? "deleted"].join("\0"));
}

/** Opens seals with the private keys in these files, as age-keygen writes them. */
export async function openerFor(identityFiles: string[]): Promise<Opener> {
  const { armor, Decrypter } = await import("age-encryption");
  const decrypter = new Decrypter();
  for (const file of identityFiles) {
    const keys = readTextFile(file, MEGABYTE)
      .split(/\r\n?|\n/)
      .map((text, index) => ({ key: text.trim(), line: index + 1 }))
      .filter(({ key }) => key !== "" && !key.startsWith("#"));
    if (keys.length === 0) throw InputError.at(file, 1, "holds no private key. Give the file that age-keygen wrote.");
    for (const { key, line } of keys) {
      try {
        decrypter.addIdentity(key.toUpperCase());
      } catch {
        throw InputError.at(file, line, "is not an age private key, which starts with AGE-SECRET-KEY-.");
      }
    }
  }
  return async ({ age }) => {
    try {
      return await decrypter.decrypt(armor.decode(age), "text");
    } catch {
      return undefined;
    }
  };
}
