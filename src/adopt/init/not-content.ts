// Tells the files that lie beside a game's content from the content itself: code, documents, media and tools' settings.
import { posix } from "node:path";
import { isGroup, type Node } from "../../formats/document.js";

const words = (text: string) => new Set(text.split(" "));

const CODE = words(
  "js mjs cjs jsx ts mts cts vue svelte c h cc cpp hpp cs java kt gradle go rs py rb sh bat ps1 gd glsl hlsl shader " +
    "html htm css scss sln csproj vcxproj props targets filters resx cmake mk lock meta import uid map pdb dll exe so " +
    "slnx slnf fsproj vbproj shproj projitems pubxml nuspec ruleset runsettings dotsettings rsp mgcb asmdef asmref",
);
const DOCUMENTS = words("md markdown rst adoc pdf doc docx rtf log license xsd dtd rng xsl xslt");
const MEDIA = words(
  "png jpg jpeg gif bmp tga dds webp svg ico psd xcf ogg wav mp3 flac mid mp4 webm ttf otf woff woff2 fbx obj glb blend",
);
const DOCUMENT_NAMES =
  /^(licen[cs]e|copying|copyright|readme|authors|credits|change(log|s)|notice|todo|makefile|cmakelists)\b/i;
const TOOL_NAMES = words(
  "package-lock.json packages-lock.json deno.json vercel.json turbo.json renovate.json compile_commands.json pom.xml " +
    "AndroidManifest.xml pnpm-workspace.yaml Cargo.toml pyproject.toml " +
    "netlify.toml requirements.txt robots.txt site.webmanifest gradle.properties project.godot export_presets.cfg",
);
/** These are the files of containers, CI services, package managers and site generators, and their lock files. */
const TOOL_PATHS =
  /(^|\/)((docker-)?compose([.-][\w.-]+)?|(azure|bitbucket)-pipelines[\w.-]*|[\w.-]+[.-]lock|appveyor|codecov|cloudbuild|buildspec|codemagic|bitrise|crowdin|dependabot|lefthook|mkdocs|_config|pubspec|analysis_options|snapcraft|Taskfile)\.ya?ml$/;
/** .NET's tools take their files' names in any case. */
const DOTNET_PATHS =
  /(^|\/)((nuget|packages|app)\.config|app\.manifest|(launchsettings|omnisharp|stylecop)\.json)$|\.(\w\wproj\.user|(exe|dll)\.config|(deps|runtimeconfig)\.json)$/i;
const OUTPUT_FOLDERS = words("build dist out target obj Library Temp coverage");

/** A game may keep content in a folder of any of these names, so they count only in a project that `marker` finds. */
const PROJECT_FOLDERS = [
  { marker: /(?<=^|\/)[^/]*\.(csproj|fsproj|vbproj|mgcb)$/, names: words("bin obj"), reason: "a build's output" },
  {
    marker: /(?<=^|\/)ProjectSettings\/ProjectVersion\.txt$/,
    names: words("Library Temp Logs obj Packages ProjectSettings UserSettings"),
    reason: "Unity's own file",
  },
];

export function extensionOf(file: string): string {
  return posix.extname(file).slice(1).toLowerCase();
}

/** Returns the folders that belong to the tools of the projects among `files`, each with why it holds no content. */
export function toolFolders(files: readonly string[]): Map<string, string> {
  const folders = new Map<string, string>();
  for (const { marker, names, reason } of PROJECT_FOLDERS) {
    for (const file of files.filter((each) => marker.test(each)))
      for (const name of names) folders.set(file.replace(marker, name), reason);
  }
  return folders;
}

/** Returns why a file is no content, if its path alone shows that. `folders` is from `toolFolders`. */
export function whyNotContent(file: string, folders: ReadonlyMap<string, string>): string | undefined {
  for (let folder = posix.dirname(file); folder !== "."; folder = posix.dirname(folder))
    if (folders.has(folder)) return folders.get(folder);
  const [name, extension] = [posix.basename(file), extensionOf(file)];
  if (file.includes("/") && OUTPUT_FOLDERS.has(file.slice(0, file.indexOf("/")))) return "a build's output";
  if (TOOL_NAMES.has(name) || /^[tj]sconfig.*\.json$/.test(name) || file === "package.json") return "a tool's settings";
  if (TOOL_PATHS.test(file) || DOTNET_PATHS.test(file)) return "a tool's settings";
  if (MEDIA.has(extension)) return "media, which a schema's x-file can link";
  if (CODE.has(extension)) return "code";
  return DOCUMENTS.has(extension) ? "a document" : undefined;
}

/** Tells whether a file that is in none of the formats is a licence or the like. A game's credits may be content. */
export function isNamedAsDocument(file: string): boolean {
  return DOCUMENT_NAMES.test(posix.basename(file)) || /^licen[cs]es\//i.test(file);
}

/** Games have files of these names too, so the fields that the tools give them decide. */
const TOOL_FIELDS = new Map([
  ["package.json", words("dependencies devDependencies scripts main exports unity")],
  ["biome.json", words("linter formatter")],
  ["global.json", words("sdk msbuild-sdks")],
  ["composer.json", words("require autoload")],
  ["manifest.json", words("manifest_version start_url icons scopedRegistries")],
]);

/** A file of any name is a tool's if it has all the fields of one of these, as CI jobs and containers do. */
const TOOL_SIGNATURES = [
  ["on", "jobs"],
  ["runs", "inputs"],
  ["apiVersion", "kind", "metadata"],
  ["openapi", "paths"],
  ["lockfileVersion"],
  ["channels", "dependencies"],
];

export function isToolSettings(file: string, document: Node): boolean {
  const top = document.kind === "list" && document.holdsDocuments ? (document.items[0] as Node) : document;
  const names = new Set(isGroup(top) && top.rules.hasDocuments ? top.members.map(({ name }) => name) : []);
  if (TOOL_SIGNATURES.some((fields) => fields.every((name) => names.has(name)))) return true;
  const fields = TOOL_FIELDS.get(posix.basename(file));
  return (
    file === "Packages/manifest.json" ||
    (!!fields && isGroup(document) && document.members.some(({ name }) => fields.has(name)))
  );
}

const SCHEMA_KEYWORDS = words(
  "properties patternProperties additionalProperties items oneOf anyOf allOf definitions $defs",
);

/** Many schemas lack `$schema`, so a file whose path says "schema" needs only a schema's keywords. */
export function isJsonSchema(file: string, document: Node): boolean {
  if (!isGroup(document) || !document.rules.hasSchemaMember) return false;
  return document.members.some(({ name, value }) =>
    name === "$schema"
      ? value.kind === "literal" && String(value.value).includes("json-schema.org")
      : SCHEMA_KEYWORDS.has(name) && /schema/i.test(file),
  );
}
