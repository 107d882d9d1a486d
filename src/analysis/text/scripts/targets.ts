// Gives a name in a script its declarations, its uses and its rename. Other files are read only when those are asked for.
import type { SourceRange } from "../../../diagnostics/source-text.js";
import type { Project } from "../../../repo/project.js";
import { shapeOfType } from "../../../repo/scripts/content-types.js";
import { contentType } from "../../../runtime/format/bytecode/types.js";
import { declarationsOfField } from "../field-help.js";
import type { DeclaredTarget } from "../text-service.js";
import type { Occurrence } from "./checked-script.js";
import { renameSymbol } from "./rename.js";
import {
  isPrivate,
  namesakesIn,
  rangeOfName,
  type ScriptSymbol,
  scriptsDeclaring,
  scriptsMentioning,
  symbolOf,
} from "./search.js";
import { variableSettings } from "./variable-settings.js";

export function targetOf(project: Project, occurrence: Occurrence): DeclaredTarget | undefined {
  const { meaning, word } = occurrence;
  if (meaning.kind === "type" || meaning.kind === "asset") return targetOfType(project, word.text);
  const symbol = symbolAt(occurrence);
  return symbol && new SymbolTarget(project, occurrence, symbol);
}

/** The name of a handler stands for its event, so that it leads there. */
function symbolAt(occurrence: Occurrence): ScriptSymbol | undefined {
  const { declaration, script, word } = occurrence;
  const isHandler = declaration?.kind === "function" && script.symbols.binding(word.text)?.kind === "event";
  return isHandler ? { kind: "function", owner: undefined } : symbolOf(occurrence);
}

/** Yields the declarations of a name that is the same in every script. Each file is read as it is needed. */
export function* sharedDeclarationsOf(project: Project, occurrence: Occurrence): Generator<Occurrence> {
  const { script, word } = occurrence;
  const symbol = symbolAt(occurrence);
  if (!symbol || symbol.owner !== undefined) return;
  const member = symbol.parameterOf ?? word.text;
  // An event declares its name and its parameters, though a handler may add others.
  const event = symbol.kind === "function" ? script.symbols.binding(member) : undefined;
  const isOfEvent = event?.kind === "event" && [event, ...event.parameters].some(({ name }) => name === word.text);
  for (const declaring of scriptsDeclaring(project, member))
    yield* namesakesIn([declaring], word.text, symbol).filter(
      ({ declaration, owner }) => declaration && (!isOfEvent || owner === undefined),
    );
}

class SymbolTarget implements DeclaredTarget {
  readonly kind = "declared";
  private known: readonly SourceRange[] | undefined;

  constructor(
    private readonly project: Project,
    private readonly occurrence: Occurrence,
    private readonly symbol: ScriptSymbol,
  ) {}

  get declarations(): readonly SourceRange[] {
    this.known ??= this.findDeclarations();
    return this.known;
  }

  uses(): SourceRange[] {
    const { project, occurrence, symbol } = this;
    const name = occurrence.word.text;
    const scripts = isPrivate(symbol) ? [occurrence.script] : scriptsMentioning(project, [name]);
    const found = namesakesIn(scripts, name, symbol).filter(
      ({ owner }) => owner === symbol.owner || owner === undefined || symbol.owner === undefined,
    );
    const declared = new Set(this.declarations.map(({ source, start }) => `${start} ${source.file}`));
    const uses = found.map(rangeOfName).filter(({ source, start }) => !declared.has(`${start} ${source.file}`));
    return symbol.kind === "variable" ? uses.concat(variableSettings(project, found).ranges) : uses;
  }

  rename(name: string): ReturnType<DeclaredTarget["rename"]> {
    return renameSymbol(this.project, this.occurrence, name);
  }

  private findDeclarations(): SourceRange[] {
    const { project, occurrence, symbol } = this;
    const { script, meaning, word } = occurrence;
    if (meaning.kind === "field") {
      const owner = shapeOfType(project.setup, meaning.owner);
      return owner ? declarationsOfField(owner, word.text) : [];
    }
    if (symbol.owner === undefined) return Array.from(sharedDeclarationsOf(project, occurrence), rangeOfName);
    if (meaning.kind !== "argument")
      return script.declarationsOf(meaning).map(({ name }) => script.source.range(name.start, name.end));
    const parameters = namesakesIn([script], word.text, symbol);
    return parameters.filter(({ declaration, owner }) => declaration && owner === symbol.owner).map(rangeOfName);
  }
}

/** A type of content leads to its schema. */
function targetOfType(project: Project, name: string): DeclaredTarget | undefined {
  const node = shapeOfType(project.setup, contentType(name))?.alternatives[0]?.nodes[0];
  const isUse = ({ word, meaning }: Occurrence) => word.text === name && ["type", "asset"].includes(meaning.kind);
  if (!node) return undefined;
  const { source, start } = node.rangeOf();
  return {
    kind: "declared",
    declarations: [source.range(start)],
    uses: () =>
      scriptsMentioning(project, [name]).flatMap(({ occurrences }) =>
        [...occurrences.values()].filter(isUse).map(rangeOfName),
      ),
    rename: () => `${name} is a type of bake.json, which schemas and the game's code name too`,
  };
}
