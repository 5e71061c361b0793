// Programs that run a command on another machine, or in a container.
import { parseOptions } from "./options.ts";
import { programOf } from "./wrappers.ts";

const SSH_VALUED = "B b c D E e F I i J L l m O o P p Q R S W w";
const ENGINE_VALUED = "H f p host context file project-name project-directory profile env-file";
const CONTAINER_VALUED =
  "e u v w p l m h env env-file user volume workdir publish name network net mount platform entrypoint label memory cpus hostname add-host index pull";

/** The words of the command that runs there. */
export function remoteCommandOf(words: string[]): string[] | undefined {
  const inner = wordsAfterTarget(programOf(words), words.slice(1));
  return inner.length > 0 ? inner : undefined;
}

function wordsAfterTarget(program: string, args: string[]): string[] {
  switch (program) {
    case "ssh": {
      // Options may follow the host too. The shell there reads the rest as one line, or else its standard input.
      const { rest } = parseOptions(parseOptions(args, SSH_VALUED).rest.slice(1), SSH_VALUED);
      return rest.length > 0 ? ["sh", "-c", rest.join(" ")] : ["sh"];
    }
    case "kubectl":
    case "oc":
      return args.includes("exec") && args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
    case "docker":
    case "podman":
    case "docker-compose": {
      const [verb, ...rest] = parseOptions(args, ENGINE_VALUED).rest;
      if (verb === "compose" || verb === "container") return wordsAfterTarget(program, rest);
      const inner = verb === "exec" || verb === "run" ? parseOptions(rest, CONTAINER_VALUED).rest.slice(1) : [];
      return inner[0]?.startsWith("-") ? [] : inner;
    }
    default:
      return [];
  }
}
