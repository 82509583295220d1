/**
 * Telling a credential from any other value, and the other spellings in which one gets into a log or a reply.
 *
 * @module
 */
import type { Json } from "../base/json.ts";

/** For a value that only its name makes a secret. */
export const SHORTEST_CREDENTIAL = 6;
/** A shorter spelling may be an ordinary word. */
const SHORTEST_FORM = 12;
/** Room for a private key or a chain of certificates. */
const LONGEST_WITH_FORMS = 16_000;

const HINT = /key|pas|pat(?!h)|token|secret|cred|auth|bearer|cookie|dsn|[^d]pwd|webhook/;
const CREDENTIAL =
  /(?:^|_)(?:(?:token|secret|credentials?|creds|pass|passphrase|webhook_url|pat|auth|authorization|bearer|cookie|dsn)|[a-z]*passw(?:or)?d|(?:mysql|db|admin|user)_pwd|(?:api|access|private|secret|signing|license|encryption|master|deploy|ssh)_?key)(?:_|$)/;
const ABOUT_A_CREDENTIAL =
  /(?<!webhook)_ur[li]$|_(?:file|path|dir|name|id|type|count|limit|budget|rate|sock|mode|method|provider|enabled|required|helper|env|var)$/;

const URL_WITH_PASSWORD = /^[\w+.:-]+:\/\/[^\s/:@]*:([^\s/@]+)@\S*$/;

/** Whether a name, such as `GITHUB_TOKEN` or `apiKey`, says that its value is a credential. */
export function namesCredential(name: string): boolean {
  // Every variable is asked about on every call, and few get past this.
  if (!HINT.test(name.toLowerCase())) return false;
  const words = name.replace(/([a-z])([A-Z])/g, "$1_$2").replace(/\W/g, "_").toLowerCase();
  return /^[A-Z\d_]+_KEY$/.test(name) || (CREDENTIAL.test(words) && !ABOUT_A_CREDENTIAL.test(words));
}

/** Whether text is an address with a password in it, such as that of a database. */
export function holdsPassword(text: string): boolean {
  return text.includes("@") && URL_WITH_PASSWORD.test(text.trim());
}

/** The credentials at any depth of a value, each with the path to it from `name`. */
export function credentialsIn(name: string, value: Json, named: boolean): [string, string][] {
  if (typeof value === "string") {
    return (named && value.length >= SHORTEST_CREDENTIAL) || holdsPassword(value) ? [[name, value]] : [];
  }
  if (typeof value !== "object" || value === null) return [];
  // `auth: {user, method}` is about a credential, while `credentials: {id, value}` is one.
  const whole = named && (Array.isArray(value) || /(?:cred[a-z]*|secret)$/i.test(name));
  return Object.entries(value).flatMap(([key, inner]) =>
    credentialsIn(`${name}.${key}`, inner, whole || namesCredential(key))
  );
}

/** By the name of each way of spelling a secret: encoded, or a part that is as good as the whole. */
export function encodingsOf(secret: string): Record<string, string> {
  if (secret.length > LONGEST_WITH_FORMS) return {};
  const bytes = new TextEncoder().encode(secret);
  const forms: Record<string, string> = {
    trimmed: secret.trim(),
    json: JSON.stringify(secret).slice(1, -1),
    url: encodeURIComponent(secret.toWellFormed()),
    password: URL_WITH_PASSWORD.exec(secret.trim())?.[1] ?? "",
  };
  // Inside longer text, such as `user:password`, it may start at any of three places in a group.
  for (const shift of [0, 1, 2]) {
    const encoded = btoa("\0".repeat(shift) + String.fromCharCode(...bytes));
    forms[`base64_${shift}`] = encoded.slice(Math.ceil(shift * 4 / 3), (shift + bytes.length) * 4 / 3);
  }
  // The token after `Bearer`, or one line of a key.
  for (const [index, word] of secret.split(/\s+/).entries()) {
    if (/\d/.test(word)) forms[`word_${index}`] = word;
  }
  return Object.fromEntries(
    Object.entries(forms).filter(([, form]) => form.length >= SHORTEST_FORM && form !== secret),
  );
}
