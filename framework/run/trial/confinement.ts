import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import type { Layout } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { launcherScript } from "../../base/system/launcher.ts";
import { ownedBy } from "../../base/system/processes.ts";
import { trialShell } from "../../base/system/programs.ts";
import type { Cell } from "../../base/system/sandbox/cell.ts";
import { Gateway } from "../../base/system/sandbox/gateway.ts";
import { Sandbox } from "../../base/system/sandbox/sandbox.ts";
import { goVariables, linkCrates, linkVersionFiles, toolchainVariables } from "../../base/system/toolchains.ts";
import { CERTIFICATES, NO_UPDATE_CHECKS, SEARCH_PATHS, usersVariables } from "../../base/system/variables.ts";
import { listOf } from "../../base/text/lists.ts";
import type { Plan } from "../../project/plan.ts";
import type { ProjectFolders } from "../../project/project.ts";
import type { Reach } from "../../project/reach.ts";
import { withoutProxy } from "../../runtimes/environment.ts";
import type { Launched, Surroundings } from "../../runtimes/surroundings.ts";
import { checkoutOf, outOfCheckout } from "../../workspace/relocate.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Fakes } from "../fakes/fakes.ts";
import { puttingFirst, ROLE_VARIABLE } from "../fakes/stand-ins.ts";

/** A workspace's cell, which its trials share for as long as they have the same `network`. */
interface Enclosure {
  /** Tells it from every other of the run. */
  number: number;
  network: string;
  cell: Cell;
  gateway: Gateway;
}

/** One trial's surroundings, as the harness sees them. */
export interface TrialSurroundings extends Surroundings {
  fakes: Fakes;
  /** Puts the user's toolchains in the home folder, which the workspace has just emptied. */
  furnishHome(): void;
  /** Lets commands reach any host meanwhile. */
  withNetwork<Result>(work: () => Promise<Result>): Promise<Result>;
  /** The connections that were refused, as entries of `network`. `said` is what the commands were, and printed. */
  refusedConnections(said: () => string): string[];
}

/** Gives each trial of a run its variables and, unless that is turned off, a place in the sandbox. */
export class Confinement {
  readonly sandbox?: Sandbox;
  readonly #root: string;
  readonly #shell = trialShell();
  readonly #toolchains = toolchainVariables();
  readonly #enclosures = new Map<Workspace, Enclosure>();
  readonly #fakes = new Map<Workspace, Fakes>();
  #enclosuresMade = 0;
  #go?: Record<string, string>;

  /** It throws if some plan must be confined and cannot be. `folder` is the run's. */
  static async open({ root, scenarioFolder }: ProjectFolders, plans: Plan[], folder: string): Promise<Confinement> {
    const wishes = plans.map(({ reach }) => reach.sandbox);
    if (!wishes.some(Boolean)) return new Confinement(root);
    // Scenarios hold the answers, and stored runs other trials' work.
    const hidden = [scenarioFolder, ".conduct"]
      .map((each) => resolve(root, each))
      .filter((each) => !isWithin(root, each));
    const { PATH = "" } = outOfCheckout(usersVariables(), root);
    const sandbox = await Sandbox.open(folder, PATH, [...hidden, ...listOf(checkoutOf(root))]).catch(
      (refusal: unknown) => {
        if (wishes.includes(true)) throw refusal;
        return undefined;
      },
    );
    return new Confinement(root, sandbox);
  }

  private constructor(root: string, sandbox?: Sandbox) {
    this.#root = root;
    this.sandbox = sandbox;
  }

  async surroundingsOf({ reach }: Plan, workspace: Workspace, layout: Layout): Promise<TrialSurroundings> {
    const enclosure = await this.#enclosureOf(workspace, reach);
    const { cell, gateway } = enclosure ?? {};
    const fakes = this.#fakes.get(workspace) ?? new Fakes(workspace);
    this.#fakes.set(workspace, fakes);
    const fakedServers = await fakes.load(reach.fakes);
    const variables = fakes.inVariables(this.#variablesOf(reach, workspace, layout));
    const leftOutServers = [...reach.leftOut.map(({ name }) => name), ...reach.replaced];
    // Beside the workspace's folder, so that a confined agent cannot change them.
    const folder = `${workspace.folder}.launchers`;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const named = [...SEARCH_PATHS, ...CERTIFICATES].flatMap((name) => variables[name]?.split(delimiter) ?? []);
    named.push(...workspace.toolchains);
    if (fakes.fakesCommands) named.push(process.execPath);
    const launcher = (name: string, launched: Launched): string => {
      const { role, program = [], kept = [], readable = [], hidden, opening = "" } = launched;
      const view =
        cell && this.sandbox?.viewOf({ writable: workspace.folder, readable: [...named, ...readable], hidden });
      const script = launcherScript({
        variables: {
          ...variables,
          ...(role === "command" && { ...cell?.variables, ...ownedBy(workspace.commandsOwner) }),
          ...launched.variables,
        },
        kept,
        // The runtime's settings may have a PATH of their own.
        closing: fakes.fakesCommands ? `${puttingFirst(fakes.folder)}export ${ROLE_VARIABLE}=${role}\n` : "",
        confinement: view ? cell.confinement(role, view) : "",
        program,
      });
      return writeProgram(join(folder, name), `#!/bin/sh\n${opening}\n${script}`);
    };
    return {
      shell: this.#shell,
      variables,
      confined: enclosure !== undefined,
      leftOutServers,
      fakedServers,
      fakes,
      key: JSON.stringify([enclosure?.number, variables, leftOutServers, fakedServers, fakes.tools]),
      folder,
      launcher,
      furnishHome(): void {
        linkVersionFiles(workspace.home);
        fakes.furnishHome();
        const isCrate = [workspace.root, workspace.repository].some((each) => existsSync(join(each, "Cargo.toml")));
        if (isCrate) linkCrates(workspace.home);
      },
      async withNetwork<Result>(work: () => Promise<Result>): Promise<Result> {
        if (!gateway) return work();
        gateway.isOpen = true;
        try {
          return await work();
        } finally {
          // What earlier trials and `setup` could not reach is no refusal of this trial's.
          gateway.isOpen = false;
          gateway.refused.clear();
          cell?.takeUnseenRefusals(() => "");
        }
      },
      refusedConnections: (said) => [
        ...new Set([...(gateway?.refused ?? []), ...(cell?.takeUnseenRefusals(said) ?? [])]),
      ],
    };
  }

  async close(): Promise<void> {
    for (const fakes of this.#fakes.values()) await fakes.close();
    for (const enclosure of this.#enclosures.values()) closeEnclosure(enclosure);
    this.sandbox?.close();
  }

  #variablesOf({ env, passEnv }: Reach, workspace: Workspace, layout: Layout): Record<string, string> {
    const isGo = layout.has("go.mod") || layout.has("go.work");
    if (isGo) this.#go ??= goVariables();
    const users = {
      ...this.#toolchains,
      ...(isGo && this.#go),
      ...usersVariables(passEnv),
      ...withoutProxy(process.env),
    };
    const { HOME = "", TMPDIR = "", ...needed } = workspace.shellEnvironment;
    return {
      ...outOfCheckout(users, this.#root, workspace.copyOfCheckout),
      ...NO_UPDATE_CHECKS,
      SHELL: this.#shell,
      HOME,
      TMPDIR,
      ...env,
      ...needed,
    };
  }

  async #enclosureOf(workspace: Workspace, { sandbox, network }: Reach): Promise<Enclosure | undefined> {
    if (!sandbox || !this.sandbox) return undefined;
    const earlier = this.#enclosures.get(workspace);
    if (earlier?.network === String(network) && earlier.cell.isAlive()) return earlier;
    if (earlier) closeEnclosure(earlier);
    const gateway = new Gateway(network);
    const cell = await this.sandbox.cell(network === true ? undefined : { network, gateway });
    const enclosure = { number: ++this.#enclosuresMade, network: String(network), cell, gateway };
    this.#enclosures.set(workspace, enclosure);
    return enclosure;
  }
}

function closeEnclosure({ cell, gateway }: Enclosure): void {
  gateway.disconnect();
  cell.close();
}

function writeProgram(path: string, text: string): string {
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text, { mode: 0o700 });
  return path;
}
