// A git subcommand that is not known may be an alias, and so may stand for any other.
import { remembered } from "../../base/text/remember.ts";
import type { SimpleCommand } from "./commands.ts";
import { gitSubcommand } from "./wrappers.ts";

/** Git's own, and then those that well-known programs add. */
const SUBCOMMANDS = new Set(
  `add am annotate apply archive bisect blame branch bugreport bundle cat-file check-attr check-ignore check-mailmap
  check-ref-format checkout checkout-index cherry cherry-pick clean clone commit commit-graph commit-tree config
  count-objects credential describe diff diff-files diff-index diff-tree difftool fast-export fast-import fetch
  filter-branch for-each-ref format-patch fsck gc grep hash-object help hook init interpret-trailers log ls-files
  ls-remote ls-tree maintenance merge merge-base merge-file merge-tree mergetool mktag mktree mv name-rev notes pack-refs
  patch-id prune pull push range-diff read-tree rebase reflog remote repack replace request-pull rerere reset restore
  rev-list rev-parse revert rm send-email shortlog show show-branch show-ref sparse-checkout stage stash status stripspace
  submodule subtree switch symbolic-ref tag update-index update-ref var verify-commit verify-pack verify-tag version
  whatchanged worktree write-tree
  annex cliff crypt filter-repo lfs secrets sizer svn`.split(/\s+/),
);

export const mayBeGitAlias: (command: Pick<SimpleCommand, "program" | "args">) => boolean = remembered(
  ({ program, args }) => {
    if (program !== "git" || SUBCOMMANDS.has(args[0] ?? "")) return false;
    const [subcommand] = gitSubcommand(args).words;
    return subcommand !== undefined && !SUBCOMMANDS.has(subcommand);
  },
);
