/** The shells that read POSIX syntax, by the names of their programs. */
export const POSIX_SHELLS: readonly string[] = ["sh", "bash", "zsh", "dash", "ksh"];
