import fc from "fast-check";
import { expect, test } from "vitest";
import { cureFor } from "./cure.ts";
import { replyTo } from "./dns.ts";
import { addressOf, addressOfUrl, allows, entryFor, HOST_PATTERN } from "./hosts.ts";

test.each([
  ["a.test", "A.Test.:8080", true],
  ["a.test", "b.a.test:443", false],
  ["a.test", "a.test.b.test:443", false],
  ["*.a.test", "c.b.a.test:443", true],
  ["*.a.test", "a.test:443", false],
  ["*.a.test", "nota.test:443", false],
  ["a.test:443", "a.test:80", false],
  ["localhost:5432", "127.0.0.1:5432", true],
  ["127.0.0.1:5432", "[::1]:5432", true],
  ["127.0.0.1:5432", "127.0.0.1:5433", false],
])("the entry %s, and a connection to %s", (entry, address, expected) => {
  expect(entry).toMatch(new RegExp(HOST_PATTERN));
  expect(allows([entry], addressOf(address))).toBe(expected);
});

test("the entry that is advised for a URL is valid, and allows it", () => {
  const holds = (url) => {
    const entry = entryFor(addressOfUrl(url));
    return new RegExp(HOST_PATTERN).test(entry) && allows([entry], addressOfUrl(url));
  };
  fc.assert(fc.property(fc.webUrl(), holds), { seed: 1 });
});

test("no bytes make the name server throw", async () => {
  const answers = async (bytes) => {
    const reply = await replyTo(Buffer.from(bytes), async () => "127.0.0.2");
    return reply === undefined || reply.length > 12;
  };
  await fc.assert(fc.asyncProperty(fc.uint8Array({ maxLength: 60, max: 50, size: "max" }), answers), { seed: 1 });
});

test("the cure is the one for this system", () => {
  const on = (files) => (file) => files[file] ?? "";
  const ubuntu = on({ "/etc/os-release": "ID=ubuntu", "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1" });
  expect(cureFor("bwrap is not installed", "linux", ubuntu)).toMatch(/apt install bubblewrap.*\n.*userns=0$/);
  expect(cureFor("Permission denied", "linux", ubuntu)).not.toMatch(/install|Docker/);
  expect(cureFor("bwrap is not installed", "linux", on({ "/etc/os-release": "ID=fedora" }))).toContain("dnf install");
});
