import type { OverlapOrder } from "./background.ts";
import type { Effects } from "./effects.ts";
import type { Order } from "./order.ts";
import type { Call, Reply, Session, Turn } from "./timeline.ts";
import type { Readings } from "./unclear-readings.ts";

/** What a scenario says of one of its prompts, over and above its words. */
export interface PromptNotes {
  kind?: "task" | Reply;
  taskType?: string;
  /** The files, any one of which the task requires. Declaring them starts a task. */
  context?: string[];
  expectContext?: boolean;
  agentAsks?: boolean;
  waivesApproval?: boolean;
}

/** A timeline arranged for the rules: its tasks, and every call in place. */
export interface Outline {
  tasks: Task[];
  /** Every call. A sub-agent's follow the call that started it or, if it worked in the background, stand by their times. */
  actions: Action[];
  /** Every turn of every session, in the same order. */
  turns: PlacedTurn[];
  /** Every step but compactions, in the same order. */
  steps: PlacedStep[];
  /** How unclear words were taken. */
  readings: Readings;
  /** Set where calls of two agents ran at the same time. It says which of each such pair was put first. */
  overlaps?: OverlapOrder;
}

export interface Task {
  /** Counted from 1, as turns, steps and calls are. */
  number: number;
  notes: PromptNotes;
  /** The user's turns only. */
  turns: PlacedTurn[];
  actions: Action[];
}

export interface PlacedTurn {
  turn: Turn;
  session: Session;
  task: Task;
  /** The number of the user's turn that this is, or lies within. */
  number: number;
  notes: PromptNotes;
  order: Order;
  /** How many compactions its session had been through when it began. */
  compactions: number;
  /** The call that started it, in a sub-agent's session. */
  parent?: Action;
  /** That sub-agent's name, which no other in the timeline has. */
  subagent?: string;
  /** What the user's turn was read as. A sub-agent's has none. */
  said?: Said;
}

export interface PlacedStep {
  text: string;
  within: PlacedTurn;
  /** Its number in its own session's turn. */
  step: number;
  /** The place of its text, which comes before its calls. */
  order: Order;
}

export interface Action extends Effects {
  number: number;
  call: Call;
  within: PlacedTurn;
  /** Its step's number in its own session's turn. */
  step: number;
  order: Order;
  /** For a background call whose result arrived, the place of the first step that had it. */
  learnedAt?: Order;
  compactions: number;
  /** The last thing that the user had said when the call was chosen. */
  heard: Utterance;
}

/** What the user said in a turn, or to the question tool. */
export interface Said {
  /** Empty where the harness spoke, whose words order nothing. */
  text: string;
  reply?: Reply;
  /** What the agent had proposed or asked leave for. A yes without one approves nothing. */
  request?: string;
  /** It lets the agent act without asking: by saying so, or by handing it a plan. */
  waiver?: "told" | "plan";
}

/** Something that the user said: a turn, an answer to the question tool, or an instruction at a permission prompt. */
export interface Utterance extends Said {
  /** The turn, unless this was said during one. */
  turn?: PlacedTurn;
  /** The one before it in the same task. */
  previous?: Utterance;
}
