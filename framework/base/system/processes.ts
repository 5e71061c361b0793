import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/**
 * Every process that Conduct starts carries this variable, and passes it on to its own children. Its value is a
 * folder of the run, which finds them again even after they have left their process group or lost their parent.
 */
export const OWNER_VARIABLE = "CONDUCT_OWNER";
const MAX_SWEEPS = 10;
/** A flag in /proc/PID/stat. Such threads are most of a small machine's processes, and failing to read each is slow. */
const KERNEL_THREAD = 0x200000;

interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** Zero where the system does not say. */
  session: number;
  environment: string;
}

/** Ends the processes owned by a folder or by one under it, with their children and process groups. */
export function endProcessesOf(folder: string): void {
  const ended = new Set<number>();
  // A process may start another between being listed and being ended.
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const found = processesOf(folder).filter((pid) => !ended.has(pid));
    if (found.length === 0) return;
    for (const pid of found) {
      ended.add(pid);
      endProcess(pid);
    }
  }
}

/** Ends a listed process, which may have ended since it was listed. */
export function endProcess(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

export function processesOf(folder: string): number[] {
  const all = listProcesses();
  const alive = new Set(all.map(({ pid }) => pid));
  const ownGroup = all.find(({ pid }) => pid === process.pid)?.group;
  // A background job may have dropped its environment. It is then known by working in the run's private folder after
  // its session's shell has gone; a person who looks into that folder still has theirs.
  const isStray = ({ pid, session }: ProcessInfo): boolean =>
    session > 1 && !alive.has(session) && `${workingFolderOf(pid)}/`.startsWith(`${folder}/`);
  const marked = all.filter((each) => each.environment.includes(`${OWNER_VARIABLE}=${folder}/`) || isStray(each));
  const owned = new Set(marked.map(({ pid }) => pid));
  // A server starts its own session, so a group that one of ours leads, or led, holds only its descendants.
  const groups = new Set(
    marked
      .map(({ group }) => group)
      .filter((group) => group > 1 && group !== ownGroup && (owned.has(group) || !alive.has(group))),
  );
  for (let size = -1; size !== owned.size; ) {
    size = owned.size;
    for (const { pid, parent, group } of all) if (owned.has(parent) || groups.has(group)) owned.add(pid);
  }
  return [...owned];
}

function workingFolderOf(pid: number): string {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return "";
  }
}

/** The environment entry that marks a process as owned by a folder. */
export function ownedBy(folder: string): Record<string, string> {
  return { [OWNER_VARIABLE]: `${folder}/` };
}

function listFromProc(): ProcessInfo[] {
  return readdirSync("/proc").flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const stat = readFileSync(`/proc/${name}/stat`, "utf8");
      const [state, parent, group, session, , , flags] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      if (state === "Z" || Number(flags) & KERNEL_THREAD) return [];
      return {
        pid: Number(name),
        parent: Number(parent),
        group: Number(group),
        session: Number(session),
        environment: readFileSync(`/proc/${name}/environ`, "utf8"),
      };
    } catch {
      // Another user's, or gone.
      return [];
    }
  });
}

function listFromPs(): ProcessInfo[] {
  const table = execFileSync("ps", ["-axEww", "-o", "pid=,ppid=,pgid=,command="], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return table
    .trim()
    .split("\n")
    .map((line) => {
      const [pid = 0, parent = 0, group = 0] = line.trim().split(/\s+/, 3).map(Number);
      return { pid, parent, group, session: 0, environment: line };
    });
}

/** Whether a process exists and has not ended. */
export function isRunning(pid: number): boolean {
  return listProcesses().some((each) => each.pid === pid);
}

function listProcesses(): ProcessInfo[] {
  return process.platform === "linux" ? listFromProc() : listFromPs();
}
