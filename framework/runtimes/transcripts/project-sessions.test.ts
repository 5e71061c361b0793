import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { git } from "../../base/files/git.ts";
import { jsonLines } from "../../dev/bench/transcripts.ts";
import { findProjectSessions, originOfFile } from "./project-sessions.ts";

const claude = (cwd) => jsonLines([{ type: "summary" }, { type: "user", cwd, message: { content: "Hi" } }]);
const codex = (cwd, more = {}) => jsonLines([{ type: "session_meta", payload: { id: "a", cwd, ...more } }]);

async function machine() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "home-")));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  vi.stubEnv("HOME", home);
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "OPENCODE_DB"])
    vi.stubEnv(name, "");
  const at = (path) => join(home, path);
  for (const folder of ["shop/api", "shop/web", "shop/vendor", "shop-api"]) mkdirSync(at(folder), { recursive: true });
  for (const folder of ["shop", "shop/vendor", "shop-api"]) await git(at(folder), ["init", "-q"]);
  const inShop = (...args) => git(at("shop"), ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args]);
  await inShop("commit", "-q", "--allow-empty", "-m", "Start");
  await inShop("remote", "add", "origin", "git@example.com:team/shop.git");
  for (const name of ["tree", "deleted"]) await inShop("worktree", "add", "-q", at(name));
  rmSync(at("deleted"), { recursive: true });
  const write = (path, text) => writeFileAtomically(at(path), text);
  const found = (root) =>
    findProjectSessions(at(root), { since: Date.now() - 60_000 })
      .files.map((file) => basename(file, ".jsonl"))
      .sort();
  return { at, write, found };
}

test("a repository's sessions are found in its subfolders and worktrees, and no other project's", async () => {
  const { at, write, found } = await machine();
  const folders = { top: "shop", api: "shop/api", web: "shop/web", tree: "tree", deleted: "deleted/api", old: "shop" };
  for (const [name, folder] of Object.entries({ ...folders, alike: "shop-api", nested: "shop/vendor", home: "." }))
    write(`.claude/projects/-shop-api/${name}.jsonl`, claude(at(folder)));
  utimesSync(at(".claude/projects/-shop-api/old.jsonl"), 1, 1);
  const remote = (name) => ({ git: { repository_url: `https://example.com/team/${name}` } });
  write(".codex/archived_sessions/pruned.jsonl", codex(at(".codex/worktrees/1/shop"), remote("shop")));
  write(".codex/sessions/2026/other.jsonl", codex(at(".codex/worktrees/2/shop"), remote("other")));
  write(".codex/sessions/2026/junk.jsonl", "not JSON");
  expect(found("shop")).toEqual(["api", "deleted", "pruned", "top", "tree", "web"]);
  expect(found("tree")).toEqual(found("shop"));
  expect(found("shop/api")).not.toContain("web");
});

test("a configured folder takes the usual one's place", async () => {
  const { at, write, found } = await machine();
  write(".claude/projects/p/usual.jsonl", claude(at("shop")));
  write("c/projects/p/claude.jsonl", claude(at("shop")));
  write("x/sessions/codex.jsonl", codex(at("shop")));
  vi.stubEnv("CLAUDE_CONFIG_DIR", at("c"));
  vi.stubEnv("CODEX_HOME", at("x"));
  expect(found("shop")).toEqual(["claude", "codex"]);
});

test("Codex's reviewers are its own, and the sub-agents that do the user's work are not", async () => {
  const { at, write } = await machine();
  const isOwn = (subagent) => {
    write("a.jsonl", codex("/p", { source: { subagent } }));
    return originOfFile(at("a.jsonl")).isRuntimesOwn;
  };
  const kinds = [{ other: "guardian" }, "review", { thread_spawn: {} }, { other: "agent_job:1" }];
  expect(kinds.map(isOwn)).toEqual([true, true, false, false]);
});
