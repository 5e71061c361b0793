import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { shippedFile } from "./base/files/shipped.ts";

const architecture = readFileSync(shippedFile("docs/architecture.md"), "utf8");
/** From the table in the docs, lowest first. */
const layers = [...architecture.matchAll(/^\| `(\w+)\/` \|/gm)].map(([, folder]) => folder);
const sources = globSync("*/**/*.{ts,tsx}", { cwd: shippedFile("framework"), ignore: ["**/*.test.ts"] }).map((file) => {
  const text = readFileSync(shippedFile(`framework/${file}`), "utf8");
  const named = [...text.matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(([, from]) => from);
  return {
    file,
    folder: file.split("/")[0],
    imports: named.map((from) => (from.startsWith(".") ? join(dirname(file), from) : from)),
  };
});

function importsWhere(isWrong) {
  return sources.flatMap((source) =>
    source.imports.filter((from) => isWrong(source, from)).map((from) => `${source.file} imports ${from}`),
  );
}

test("the architecture page lists every folder", () => {
  expect(layers.toSorted()).toEqual([...new Set(sources.map(({ folder }) => folder))].sort());
});

test("the files that the architecture page names exist", () => {
  const named = [...architecture.matchAll(/`([\w/-]+\/[\w.-]+\.ts)`/g)].map(([, file]) => file);
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((file) => globSync(file, { cwd: shippedFile("framework") }).length === 0)).toEqual([]);
});

test("a folder imports only from those listed before it", () => {
  expect(
    importsWhere(
      ({ folder }, from) => /\.tsx?$/.test(from) && layers.indexOf(from.split("/")[0]) > layers.indexOf(folder),
    ),
  ).toEqual([]);
});

test("nothing outside runtimes/ imports anything of one runtime's own, but its adapter for hooks", () => {
  const isOwn = (from) =>
    /^runtimes\/(?!transcripts\/|hooks\/)[^/]+\/|^(?:@opencode-ai|opencode-ai|@anthropic-ai\/claude|@openai)\b/.test(
      from,
    );
  expect(importsWhere((_, from) => isOwn(from)).length).toBeGreaterThan(0);
  const mayImport = (folder, from) =>
    folder === "runtimes" || (folder === "hooks" && from.endsWith("/hook-adapter.ts"));
  expect(importsWhere(({ folder }, from) => isOwn(from) && !mayImport(folder, from))).toEqual([]);
});

test("no rule imports Node's own modules", () => {
  expect(importsWhere(({ folder }, from) => folder === "rules" && /^node:(?!path)/.test(from))).toEqual([]);
});
