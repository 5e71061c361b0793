/** The shells that read POSIX syntax, by the names of their programs. */
export const POSIX_SHELLS: readonly string[] = ["sh", "bash", "zsh", "dash", "ksh"];

/** The words that bash runs by itself, without looking in PATH. */
export const SHELL_BUILT_INS = new Set(
  `alias bg bind break builtin caller case cd command compgen complete continue coproc declare dirs disown echo enable
  eval exec exit export false fc fg for function getopts hash help history if jobs kill let local logout mapfile popd
  printf pushd pwd read readarray readonly return select set shift shopt source suspend test time times trap true type
  typeset ulimit umask unalias unset until wait while`.split(/\s+/),
);
