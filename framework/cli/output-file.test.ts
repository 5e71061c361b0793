import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { TestProject } from "../dev/testing/project.ts";
import { checkOutputFile } from "./output-file.ts";

const KINDS = ["HTML", "JUnit XML", "Markdown"];

test.each([
  ["session.jsonl", '{"type":"user"}\n', []],
  ["session.html", '{"type":"user"}\n', []],
  ["conduct.yaml", "## Settings\nagent: a\n", []],
  ["pom.xml", "<project></project>", []],
  ["Makefile", "# Builds it\nall:\n", []],
  ["picture.md", "PNG\0", []],
  ["page", "\ufeff<!DOCTYPE html>", ["HTML"]],
  ["REPORT.HTML", "Stale", ["HTML"]],
  ["results", '<?xml version="1.0"?>\r\n<testsuites>', ["JUnit XML"]],
  ["summary.md", "Stale", ["Markdown"]],
  ["step_summary", "## Conduct\n", ["Markdown"]],
  ["empty.jsonl", "", KINDS],
])("%s is replaced only by its own kind, through a link too", (file, text, kinds) => {
  const project = new TestProject({ [file]: text });
  symlinkSync(project.path(file), project.path("link.md"));
  for (const kind of KINDS)
    for (const path of [file, "link.md"]) {
      const check = expect(() => checkOutputFile(project.path(path), kind));
      if (kinds.includes(kind)) check.not.toThrow();
      else check.toThrow(`not ${kind}`);
    }
});
