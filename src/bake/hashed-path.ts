// A build's packs, model and derived files have a hash of their content in their names. A new build therefore never
// overwrites a file of the old one with other bytes, and bake can tell its own files from anyone else's.
import { posix } from "node:path";

const HASH_DIGITS = 16;
const MAX_LABEL_LENGTH = 48;

/**
 * The extensions of files that web hosts do not serve as they are. All others are kept, since a browser or an engine
 * may need one to know the file's format.
 */
const UNSERVED_EXTENSIONS = new Set(
  [
    // Hosts send files with these extensions under a Content-Encoding, so the browser unpacks them.
    "gz gzip tgz svgz br z taz tz zst zstd bz2 tbz2 xz txz",
    // Hosts run files with these extensions as programs.
    "php php3 php4 php5 php7 php8 phps pht phtml phar cgi fcgi pl py rb shtml shtm stm var asis",
    "asp aspx ashx asmx axd svc rem soap cshtml vbhtml jsp jspx cfm cfc",
    // GitHub Pages converts files with these extensions.
    "md markdown mkd mkdn mkdown scss sass coffee",
    // IIS, or the usual rules for Apache and nginx, refuse files with these extensions as private.
    "asa asax ascx browser cd compiled config cs csproj exclude java ldb ldf licx master mdb mdf refresh resources",
    "resx rules sd sitemap skin vb vbproj bak conf dist env fla htaccess htpasswd inc ini log orig psd sh sql swo swp",
  ].flatMap((group) => group.split(" ")),
);

/**
 * Returns a path such as `packs/Enemy-0123456789abcdef.bin`, with `label` cut down to what is safe in a name or URL.
 * The name starts with a letter or a digit, because GitHub Pages drops those that start with `_`.
 */
export function hashedPath(folder: string, label: string, sha256: string, extension: string): string {
  const safeLabel = label
    .replace(/[^\w-]+/g, "_")
    .replace(/^(?![a-z\d])/i, "x")
    .slice(0, MAX_LABEL_LENGTH);
  return `${folder}/${safeLabel}-${sha256.slice(0, HASH_DIGITS)}${extension}`;
}

/** Returns the `hashedPath` of a copy of a file. An extension that would not be served becomes part of the label. */
export function hashedPathOfCopy(source: string, sha256: string): string {
  const { base, name, ext } = posix.parse(source.normalize("NFC"));
  const isServed = /^\.\w{1,32}$/.test(ext) && !UNSERVED_EXTENSIONS.has(ext.slice(1).toLowerCase());
  return isServed ? hashedPath("files", name, sha256, ext) : hashedPath("files", base, sha256, ".bin");
}

export function isHashedPath(path: string, sha256: string): boolean {
  return path.includes(`-${sha256.slice(0, HASH_DIGITS)}`);
}
