import { VERBS } from "./orders.ts";
import { GRAMMAR, openingOf, sentencesOf, wordsIn } from "./prose.ts";

/** Common words that English does not share with the languages below. */
const ENGLISH = new Set([
  ...VERBS,
  ...GRAMMAR,
  ...wordsIn(`the and it your our for of with from but or shall may has had does did please yes yeah ya yep sure now all
    any some one how more need want good great fine look sound work done ahead file new again up out into too very still
    same other both thanks sorry nope nice right bug error fail broken code wrong way got see know to in on say ready
    hello hi page function line user type many much bad old across debug`),
]);
const ENGLISH_SHAPE = /^(th|wh)|(ing|ed|ly|ght|i[sz]e|ify|[a-z]{3}ate|ries|ity|ck|ss|n't|'s|'ll|'m|'re|'ve)$/;
/** Common words of other languages that are written in plain Latin letters. */
const FOREIGN = new Set(
  wordsIn(`oui non le les une des est pas je vous tu moi ce cette mais avec pour dans sur fais vas merci fichier ja nein
    der das und ist nicht ich ein eine bitte aber mit noch mach weiter danke kein datei soll el los las una que por
    para pero con lo hay hazlo vale dale gracias archivo sim nao pode isso um uma il che di sono puoi grazie fai nee het
    een niet maar graag tak nie ale nej inte och ikke evet ve bir tidak yang haan nahi karo la de si se du net`),
);
/** Words that people mix into any language. */
const SHARED = /^(ok|okay|no|stop|test|commit|push|merge|do|go|use|a|i)$/;
const WORDS_TO_TELL = 3;

export function opensInAnotherLanguage(text: string): boolean {
  return isForeign(sentencesOf(openingOf(text)));
}

/** Whether plain sentences are in a language other than English. Names of files and code do not count. */
export function isForeign(sentences: string[]): boolean {
  const tokens = sentences.join(" ").split(/[\s,;!?¿¡。、，！？()"]+/);
  const words = tokens.map((token) => token.replace(/[.:]+$/, "")).filter((token) => /^[\p{L}\p{M}'-]+$/u.test(token));
  let [english, foreign, unknown] = [0, 0, 0];
  for (const word of words.filter((each) => !SHARED.test(each))) {
    // Scripts without spaces hold a word in every two letters or so.
    if (/[\u2e80-\u9fff\u0e00-\u0e7f]/.test(word)) foreign += word.length / 2;
    else if (FOREIGN.has(word) || /[^a-z'-]/.test(word)) foreign++;
    else if (ENGLISH.has(word) || ENGLISH.has(word.replace(/s$/, "")) || ENGLISH_SHAPE.test(word)) english++;
    else unknown++;
  }
  return foreign > english || (english === 0 && unknown >= WORDS_TO_TELL && words.length > tokens.length * 0.7);
}
