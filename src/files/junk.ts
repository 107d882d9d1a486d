// Recognises the files that editors and file browsers leave among the sources. No glob matches them.

/** Hidden files, such as LibreOffice's locks, are not here, since no wildcard matches them. */
const JUNK_FILES = /^(thumbs\.db|desktop\.ini|~\$.*|.*~|#.*#)$/i;
/**
 * Excel saves by writing a file such as `4F2A1C00`, renaming the old file to one such as `9B3E77D1.tmp`, renaming the
 * new one into its place, and deleting the old one. LibreOffice writes a file such as `lu4217ab3x.tmp`.
 */
const SAVING_FILES = /^([\dA-F]{8}|[\dA-F]{5,8}\.tmp|lu\w+\.tmp)$/;
/** These are in a folder while Excel or LibreOffice has one of its files open. */
const LOCK_FILES = /^(~\$|\.~lock\.)/;

/** Returns a test for the names in one folder. A source may be called `00000001`, so that alone does not make junk. */
export function junkTestFor(names: readonly string[]): (name: string) => boolean {
  let hasOpenFile: boolean | undefined;
  return (name) => {
    if (!SAVING_FILES.test(name)) return JUNK_FILES.test(name);
    hasOpenFile ??= names.some((each) => LOCK_FILES.test(each));
    return hasOpenFile;
  };
}

export function isTemporaryOfSave(name: string): boolean {
  return SAVING_FILES.test(name);
}
