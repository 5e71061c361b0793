import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { git, listFiles } from "../base/files/git.ts";
import { textEntry } from "../base/files/layout.ts";
import { listNames } from "../base/files/remembered-listings.ts";
import { tempFolder } from "../dev/testing/project.ts";
import { Workspace } from "./workspace.ts";

test.each(["--cached --others --exclude-standard", "--others --ignored --exclude-standard --directory"])(
  "a remembered list for %s is git's own after every kind of change",
  async (typed) => {
    const flags = typed.split(" ");
    const workspace = new Workspace(`${tempFolder()}/w`);
    const { root, observer } = workspace;
    const lay = (tracked) =>
      workspace.reset(
        new Map([
          [".gitignore", textEntry("*.log\n")],
          ["a.log", { ...textEntry(""), tracked }],
        ]),
      );
    const write = (path, text = "") => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    };
    const remove = (path) => rmSync(join(root, path), { recursive: true });
    const changes = [
      () => lay(false),
      () => write("src/deep/b.ts"),
      () => write("src/c.log"),
      () => write(".gitignore", "*.ts \n"),
      () => write(".gitignore", "*.log\n"),
      () => write("src/.gitignore", "deep/\n"),
      () => remove("src/deep"),
      () => mkdirSync(join(root, "src/deep")),
      () => [remove("src/deep"), symlinkSync(".", join(root, "src/deep"))],
      () => mkdirSync(join(root, "src/.git")),
      () => git(join(root, "src"), ["init", "--quiet"]),
      () => workspace.reset(new Map([["other", textEntry("")]])),
      () => lay(true),
    ];
    for (const change of changes) {
      await change();
      const listed = await listFiles(root, flags, observer);
      expect(await listNames(root, flags, observer), String(change)).toEqual(listed);
    }
    expect(await listNames(root, flags, observer)).toBe(await listNames(root, flags, observer));
  },
);
