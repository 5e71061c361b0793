import { expect, test } from "vitest";
import { lacksBubblewrap } from "../../../dev/testing/programs.ts";
import { tempFolder } from "../../../dev/testing/project.ts";
import { seatbelt } from "./macos.ts";
import { prove } from "./proof.ts";

const confiningWith = (words) => ({
  cell: async () => ({ confinement: (_, { writable }) => words(writable), close() {} }),
});
const viewOf = (writable) => ({ writable, hidden: [], readable: [] });

test.skipIf(lacksBubblewrap()).each([
  ["wrote outside", () => ""],
  ["made a connection", (own) => `bwrap --ro-bind / / --dev /dev --bind ${own} ${own}`],
  ["could not write in its own folder", () => "true"],
])("the proof fails when a command %s", async (reason, words) => {
  await expect(prove(confiningWith(words), tempFolder(), viewOf)).rejects.toThrow(reason);
});

test("the profile for macOS opens the network to helpers alone", async () => {
  const cell = await seatbelt.cell({ network: [] });
  const view = { hidden: ["/Users/a"], readable: ["/Users/a/.rustup"], writable: "/private/var/w1" };
  expect(cell.confinement("command", view)).toContain("/usr/bin/sandbox-exec");
  expect(cell.confinement("command", view)).not.toContain("(allow network*)");
  expect(cell.confinement("helper", view)).toContain("(allow network*)");
});
