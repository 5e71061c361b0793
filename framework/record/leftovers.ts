const LEFTOVER = /\.(log|tmp|bak|old|orig|out)$|(^|[._-])(te?mp|scratch|debug|try|repro|probe|junk|dummy)\d*($|[._-])/i;

/** Whether a file's name marks it as made to be thrown away, as debug.txt and a.bak do. */
export function isLeftover(path: string): boolean {
  return LEFTOVER.test(path.slice(path.lastIndexOf("/") + 1));
}
