import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { blotOut } from "./secret-forms.ts";

const BODY = "a1B2c3D4".repeat(5);
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
const KEY = privateKey.export({ type: "pkcs1", format: "pem" });
const LOCKED = privateKey.export({ type: "pkcs1", format: "pem", cipher: "aes-128-cbc", passphrase: "open" });

test.each(["ghp_", "github_pat_", "sk-ant-api03-", "sk-", "sk_live_", "xoxb-", "glpat-", "npm_", "AIza"])(
  "a token that starts with %s goes, wherever it stands",
  (prefix) => {
    for (const before of ["", "KEY=", "MY_", "\\n", "\u001b[31m"])
      expect(blotOut(`${before}${prefix}${BODY} rest`)).toBe(`${before}[redacted] rest`);
  },
);

test.each([
  ["postgres://app:pw@db:5432/app", "postgres://app:[redacted]@db:5432/app"],
  ["redis://:p@ss#1@cache", "redis://:[redacted]@cache"],
  ["https://me@example.com:pw@host/a", "https://me@example.com:[redacted]@host/a"],
])("the password of %s goes", (url, blotted) => expect(blotOut(url)).toBe(blotted));

test.each([
  "npm_config_user_agent_of_this_run hf_hub_download_with_retries sk-learn-pipeline-and-more task-1234567890123456789012",
  `postgres://app:$PASSWORD@db https://x:\${{TOKEN}}@host ssh://git@host:22/a http://localhost:3000/@vite/client`,
  '{"url":"http://localhost:3000","mail":"a@b.c"} http://localhost:3000?to=a@b.c',
  'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) return importPrivateKey(text);',
])("this stays: %s", (text) => expect(blotOut(text)).toBe(text));

test.each([
  ["whole", KEY, (key) => key],
  ["encrypted", LOCKED, (key) => key],
  ["in a diff", KEY, (key) => key.replace(/^/gm, "+")],
  ["in a numbered read", KEY, (key) => key.replace(/^/gm, "12: ")],
  ["in JSON", KEY, (key) => JSON.stringify({ key })],
  ["without its end", KEY, (key) => key.split("\n").slice(0, 4).join("\n")],
  ["without its start", KEY, (key) => key.split("\n").slice(4).join("\n")],
])("a private key goes, %s", (form, key, shown) => {
  const blotted = blotOut(shown(key));
  for (const line of key.match(/^[\w+/=]{40,}$/gm)) expect(blotted).not.toContain(line.slice(10, 30));
  expect(blotted.split("\n")).toHaveLength(shown(key).split("\n").length);
  if (form === "in JSON") expect(JSON.parse(blotted).key).toContain("\n[redacted]\n");
});

test("JSON's text stays JSON, and a second pass changes nothing", () => {
  const pieces = fc.constantFrom("a://", "u:", "pw", "@h", '"', "\\", "\n", " ", `ghp_${BODY}`, KEY);
  fc.assert(
    fc.property(fc.array(pieces), (parts) => {
      const blotted = blotOut(JSON.stringify(parts.join("")));
      expect(typeof JSON.parse(blotted)).toBe("string");
      expect(blotOut(blotted)).toBe(blotted);
    }),
  );
});
