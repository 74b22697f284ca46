const KEYWORD =
  /\b(?:pass(?:word|code|phrase|wort|wd)?|pwd?|kennwort|mot de passe|mdp|contraseña|clave|senha|wachtwoord|lösenord|heslo)\b|hasło|şifre|пароль|パスワード|密码|密碼|비밀번호/giu;

/** "…: 1234", "… for the archive is 1234", or at once a word with a digit in it. */
const VALUE =
  /^(?:[^\n:：=.]{0,50}?(?:[:：=]|\s(?:is|ist|lautet|est|es|é|è|-|–)\s|は|是|为)[\s:：]*|\s*(?=\S*\d))["'“«「([*]?\s?([!-~]{3,40})/iu;

/** What follows "the password is" when the password is not there. */
const NOT_A_PASSWORD =
  /^(?:https?:|(?:the|your|you|our|sent|being|same|not|known|provided|available|unchanged|required|still|coming|will|see|ihre?|das|votre|sua|seu)$)/i;

const MAX_CANDIDATES = 4;

/** The words that a text offers as passwords. */
export function passwordsIn(text: string): string[] {
  const found = new Set<string>();
  for (const { 0: keyword, index } of text.slice(0, 100_000).matchAll(KEYWORD)) {
    const start = index + keyword.length;
    const word = VALUE.exec(text.slice(start, start + 120))?.[1];
    if (word === undefined || NOT_A_PASSWORD.test(word)) continue;
    // Closing punctuation may or may not be part of it.
    found.add(word.replace(/["'.,;!)\]*]+$/, "") || word).add(word);
    if (found.size >= MAX_CANDIDATES) break;
  }
  return [...found];
}
