import { existsSync, readFileSync } from "node:fs";

/** The kernel's settings that forbid user namespaces: each with the value that does, and one that does not. */
const LIMITS = [
  ["kernel.apparmor_restrict_unprivileged_userns", "1", "0"],
  ["kernel.unprivileged_userns_clone", "0", "1"],
  ["user.max_user_namespaces", "0", "15000"],
];
const INSTALLERS: [RegExp, string][] = [
  [/debian|ubuntu/, "apt install"],
  [/fedora|rhel|centos/, "dnf install"],
  [/suse/, "zypper install"],
  [/\barch\b/, "pacman -S"],
  [/alpine/, "apk add"],
];

/** What would let the sandbox work on this system, given why it does not. */
export function cureFor(reason: string, platform: string = process.platform, read: typeof textOf = textOf): string {
  if (platform === "darwin")
    return "macOS cannot nest sandboxes: start Conduct from a plain terminal, not from an agent's.";
  if (platform !== "linux") return "It needs Linux or macOS. On Windows, use WSL 2.";
  const lifts = LIMITS.filter(([name = "", limiting]) => read(`/proc/sys/${name.replace(".", "/")}`) === limiting).map(
    ([name, , free]) => `This system limits user namespaces. Allow them: sudo sysctl -w ${name}=${free}`,
  );
  if (reason.endsWith("is not installed")) {
    const [, install = "apt install"] = INSTALLERS.find(([system]) => system.test(read("/etc/os-release"))) ?? [];
    return [`Install it: sudo ${install} bubblewrap util-linux bash`, ...lifts].join("\n");
  }
  if (lifts.length > 0) return lifts.join("\n");
  return [
    "It needs user namespaces. On Ubuntu 24.04 and later: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0",
    "In Docker, start the container with --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined",
  ].join("\n");
}

function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, "utf8").trim() : "";
}
