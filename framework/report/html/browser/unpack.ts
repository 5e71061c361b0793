const opened = new Map<string | number, Promise<unknown>>();

/** Opens one of the packs that document.ts laid in the page. */
export function unpack<Data>(name: string | number): Promise<Data> {
  if (!opened.has(name)) opened.set(name, inflate(document.getElementById(`pack-${name}`)?.textContent ?? ""));
  return opened.get(name) as Promise<Data>;
}

async function inflate(base64: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
