/** The tags in which runtimes wrap what one agent says to another, with the line that may introduce them. */
const FROM_AGENT =
  /^\s*(?:Another Claude session sent a message[^\n<]*\s*)?<(?:teammate-message|cross-session-message|agent-message|task-notification|subagent_notification)[\s>]/;

/** Whether a message in the user's role is another agent's. */
export function isFromAgent(text: string): boolean {
  return FROM_AGENT.test(text);
}
