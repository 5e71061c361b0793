// `conduct init --guard`: the settings that start the guard, a proof on each runtime, and a dry run on recent sessions.

import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { dryRun, type Firings } from "../../analysis/audit/dry-run.ts";
import { checkGuard } from "../../analysis/hook-checks.ts";
import { makeOwnFolder } from "../../base/files/own-folder.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { count } from "../../base/text/phrases.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { CONFIG_FILE, configNameIn } from "../../project/config-names.ts";
import { loadProject, type Project } from "../../project/project.ts";
import { LINKED_PACKAGE } from "../../runtimes/hooks/not-installed.ts";
import { print } from "../print.ts";
import { Additions, describeAddition, numbered } from "./additions.ts";
import { packagePlace, proveOnEach, runtimesToSetUp, settingsOfEach } from "./hooks.ts";

const DAYS = 30;
const FIRST_CONFIG = `# \`conduct rules\` lists the built-in rules. With \`guard\`, a rule is kept in daily work.
# rules:
#   - { use: tests-before-commit, guard: block }
`;

export async function setUpGuard(from: string, named: string | undefined): Promise<void> {
  const project = await loadProject(from);
  const { root } = project;
  const runtimes = runtimesToSetUp(project, named);
  const additions = new Additions(root);
  const settings = settingsOfEach(runtimes, ({ intents }) => intents.guardSettings((file) => additions.read(file)));
  if (!configNameIn(root)) additions.create(CONFIG_FILE, FIRST_CONFIG);
  for (const { file, text, adds } of settings.flat()) additions.extend(file, text, `has ${adds}`);
  const installedAt = packagePlace(root) ?? linkPackage(root, additions);
  print(`${additions.made.map(describeAddition).join("\n")}\n`);

  await proveOnEach(runtimes, {
    subject: "the guard",
    shown: "It stopped a call that breaks a rule, and no other.",
    check(runtime, signal) {
      const own = settings[runtimes.indexOf(runtime)] ?? [];
      const files = Object.fromEntries(own.map(({ file }) => [file, additions.read(file) ?? ""]));
      return checkGuard(project, runtime.name, { installedAt, files }, signal);
    },
  });
  const isGuarding = project.rules.own.some(({ guard }) => guard);
  if (isGuarding) print(`\n${describeDryRun(project).join("\n")}`);
  const steps = [
    ...(isGuarding ? [] : ["No rule is guarded yet. In conduct.yaml, add `guard: block` or `guard: warn` to one."]),
    ...runtimes.flatMap(({ intents }) => intents.advice ?? []),
    "Commit these files, and restart your agent.",
  ];
  print(["", ...numbered(steps)].join("\n"));
}

/** For a repository that does not have the package: a link to this copy, which git ignores. */
function linkPackage(root: string, additions: Additions): string {
  const link = join(root, LINKED_PACKAGE);
  const action = existsSync(link) ? "updated" : "created";
  makeOwnFolder(root);
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(shippedFile("."), link, "junction");
  additions.made.push({
    file: LINKED_PACKAGE,
    action,
    note: "leads to this copy of Conduct. Each clone needs its own",
  });
  return LINKED_PACKAGE;
}

function describeDryRun(project: Project): string[] {
  const { sessions, firings } = dryRun(project, Date.now() - DAYS * 24 * 3_600_000);
  if (sessions === 0) return [`This repository has no session of the last ${DAYS} days to try the guarded rules on.`];
  const width = Math.max(...firings.map(({ rule }) => rule.length));
  const line = ({ rule, times, sessions: within }: Firings): string =>
    `  ${oneLine(rule).padEnd(width)}  ${times === 0 ? "never" : `${count(times, "time")}, in ${count(within, "session")}`}`;
  return [
    `In ${count(sessions, "session")} of the last ${DAYS} days, each guarded rule would have fired:`,
    ...firings.map(line),
    "To see where: conduct audit --rule ID",
  ];
}
