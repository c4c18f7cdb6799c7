import type { Environment } from "./supervisor-types.ts";

export type Mask = (text: string) => string;

const MASKED = "[masked]";
/** Anything shorter is too likely to be an ordinary word in a log. */
const SHORTEST = 8;

const SECRET_NAME =
  /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL)S?(?![A-Z])|(?<![A-Z])(?:PASS|PAT|AUTH|AUTHORIZATION|COOKIE)(?![A-Z])|_PWD$/i;
const ABOUT_A_SECRET = /_(?:FILE|PATH|DIR|SOCK|URL|URI|HOST|NAME|USER|USERNAME|TYPE|METHOD|HELPER)$|^GIT_CONFIG_KEY_/i;
/** Numbers, paths, and words that are common both as placeholders and in ordinary output. */
const HARMLESS =
  /^(?:[\d.]{1,15}|(?:~|\.{1,2})?\/(?:\.?[a-z][a-z\d_.-]*|Users|Library|Volumes)\/[\w./@ -]*|disabled|required|optional|undefined|password|postgres|localhost|development|production)$/;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/@]+)@/g;

/** Also after an escape such as `\n` in JSON, or a colour code. */
const WORD_START = /(?:(?<![\w-])|(?<=\\[nrt]|\[[\d;]{0,12}m))/.source;
const KEY_LABEL = "[A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----";

/** None matches a double quote or half an escape, so masked JSON is still JSON. */
const SHAPES = {
  anthropic: /sk-ant-[\w-]{16,}/,
  openAi: new RegExp(`${WORD_START}sk-(?:(?:proj|svcacct|admin|or)-[\\w-]{20,}|[A-Za-z\\d]{20,})`),
  gitHub: /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}/,
  gitLab: /glpat-[\w-]{20,}/,
  linear: /lin_(?:api|oauth)_[A-Za-z\d]{20,}/,
  atlassian: /ATATT[\w=-]{40,}/,
  aws: /A[KS]IA[A-Z\d]{16}(?![A-Z\d])/,
  google: /AIza[\w-]{35}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/,
  slack: /(?:xox[abeprs]|xapp)-\d[A-Za-z\d-]{10,}/,
  stripe: /[sr]k_live_[A-Za-z\d]{16,}/,
  npm: /npm_[A-Za-z\d]{36,}/,
  jwt: new RegExp(`${WORD_START}eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]*`),
  privateKey: new RegExp(`-----BEGIN ${KEY_LABEL}(?:(?!-----)[^"]){0,16384}-----END ${KEY_LABEL}`),
  cutPrivateKey: new RegExp(`-----BEGIN ${KEY_LABEL}(?:(?:\\s|\\\\[nr]){1,20}[A-Za-z\\d+/=]{16,}){1,256}`),
};
const ANY_SHAPE = new RegExp(
  Object.values(SHAPES)
    .map((shape) => shape.source)
    .join("|"),
  "g",
);

/** Secrets that are known by what stands before them. That part is the first group, and stays. */
const INTRODUCED = [
  /(authorization\\?["']?[:=] ?\\?["']?(?:bearer|basic|token) )[\w.~+/=-]{8,}/gi,
  /(Bearer )(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{16,}/g,
  /(aws_secret_access_key ?[:=] ?)[A-Za-z\d+/]{40}/gi,
  /(:\/\/[\w.%+~-]{0,256}:)[^\s/@"\\]{1,256}(?=@)/g,
];

/** Hides the secrets in `env`, and whatever has the shape of a well-known token. */
export function secretMask(env: Environment): Mask {
  const values = Object.entries(env).flatMap(([name, value]) => secretsIn(name, value ?? ""));
  // Longest first, or a secret that holds another would be left half visible.
  const known = [...new Set(values.flatMap(spellings))].sort((a, b) => b.length - a.length);
  return (text) => {
    let masked = text;
    for (const secret of known) masked = masked.replaceAll(secret, MASKED);
    masked = masked.replace(ANY_SHAPE, MASKED);
    for (const pattern of INTRODUCED) masked = masked.replace(pattern, `$1${MASKED}`);
    return masked;
  };
}

/** By its name or by its value. A short value counts too, though it could not be masked. */
export function looksSecret(name: string, value: string): boolean {
  const isNamedSo = SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name) && !HARMLESS.test(value);
  return isNamedSo || value.search(URL_PASSWORD) >= 0 || value.search(ANY_SHAPE) >= 0;
}

/** Whether more text could still complete a private key, the one shape that spans lines. */
export function endsInsideKey(text: string): boolean {
  const start = text.lastIndexOf("-----BEGIN ");
  if (start < 0 || text.length - start > 16_384) return false;
  return text.includes("PRIVATE KEY", start) && !text.includes("-----END ", start);
}

function secretsIn(name: string, value: string): string[] {
  const found = [...value.matchAll(URL_PASSWORD)].map((match) => match[1] ?? "");
  if (SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name)) {
    // Output is often handled a line at a time, so each long line of a value is a secret too.
    const lines = value.split("\n").map((line) => line.trim());
    found.push(value.trim(), ...lines.filter((line) => line.length >= 20 && !line.startsWith("-----")));
  }
  return found.filter((secret) => secret.length >= SHORTEST && !HARMLESS.test(secret));
}

function spellings(secret: string): string[] {
  const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
  return [secret, escaped(secret), escaped(escaped(secret)), new URLSearchParams({ "": secret }).toString().slice(1)];
}
