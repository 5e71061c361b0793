// As much of DNS (RFC 1035) as it takes to give a name one IPv4 address, or none.
const HEADER_BYTES = 12;
const TYPE_A = 1;
const ANSWERED = 0x8180;
const NO_SUCH_NAME = 3;
/** Points at the question's name: type A, class IN, not to be cached, four bytes. */
const ANSWER_START = [0xc0, HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 0, 0, 4];

/** The reply to a query, or nothing where it is none. */
export async function replyTo(
  query: Buffer,
  lookUp: (name: string) => Promise<string | undefined>,
): Promise<Buffer | undefined> {
  const labels: string[] = [];
  let at = HEADER_BYTES;
  for (let length = query[at]; length; length = query[at]) {
    labels.push(query.toString("latin1", at + 1, at + 1 + length));
    at += 1 + length;
  }
  const name = labels.join(".").toLowerCase();
  if (at + 5 > query.length || !/^[\w.-]+$/.test(name)) return undefined;
  const wantsAddress = query.readUInt16BE(at + 1) === TYPE_A;
  const address = wantsAddress ? await lookUp(name) : undefined;
  const header = Buffer.alloc(HEADER_BYTES);
  query.copy(header, 0, 0, 2);
  header.writeUInt16BE(wantsAddress && !address ? ANSWERED | NO_SUCH_NAME : ANSWERED, 2);
  header.writeUInt16BE(1, 4);
  header.writeUInt16BE(address ? 1 : 0, 6);
  const answer = address ? [...ANSWER_START, ...address.split(".").map(Number)] : [];
  return Buffer.concat([header, query.subarray(HEADER_BYTES, at + 5), Buffer.from(answer)]);
}
