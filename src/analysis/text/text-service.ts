// Defines `TextService`, which answers a text editor's questions about one file. The answers are plain data with
// offsets, so a service knows nothing of the protocol, and the language server knows nothing of formats or scripts.
import type { Range, SourceRange, SourceText } from "../../diagnostics/source-text.js";
import type { TextEdit } from "../../diagnostics/text-edit.js";
import type { AssetEntry } from "../find.js";

/** A service describes a file as the project last read it. No text, however broken, makes a method throw. */
export interface TextService {
  /** The text in which all offsets count. */
  readonly source: SourceText;
  completionsAt(offset: number): Completions;
  hoverAt(offset: number): Hover | undefined;
  /** Returns the parameters of the call that the offset is in. */
  signatureAt?(offset: number): CallSignature | undefined;
  /** Returns the name at the offset, and what it stands for. */
  nameAt(offset: number): Name | undefined;
  symbols(): FileSymbol[];
  inlayHintsIn(range: Range): InlayHint[];
}

export interface Completions {
  readonly items: readonly Completion[];
  /** True if there were too many to give, so that the editor should ask again when more is typed. */
  readonly isIncomplete: boolean;
}

export interface Completion {
  readonly label: string;
  readonly kind: NameKind | "keyword" | "value";
  /** The edit replaces what has been typed of the name, and is written in the file's syntax. */
  readonly edit: TextEdit;
  /** Where in the edit's text the typing goes on, if not at its end. */
  readonly caretAt?: number | undefined;
  /** What the editor matches with the text that the edit replaces, if that is neither the label nor the new text. */
  readonly filterText?: string | undefined;
  /** A short line, such as a type or a function's parameters. */
  readonly detail?: string | undefined;
  readonly help?: string | undefined;
  readonly isDeprecated?: boolean | undefined;
}

export type NameKind =
  "asset" | "template" | "field" | "member" | "file" | "folder" | "variable" | "function" | "event" | "state" | "quest";

/** A hover holds users' text, so its parts are plain text or code, and the server escapes them. */
export interface Hover {
  readonly range: Range;
  readonly parts: readonly { readonly text: string; readonly isCode?: boolean }[];
}

export interface CallSignature {
  readonly label: string;
  /** The range of each parameter in the label. */
  readonly parameters: readonly Range[];
  readonly activeParameter: number | undefined;
  readonly help?: string | undefined;
}

export interface Name {
  readonly range: Range;
  readonly target: NameTarget;
}

/** An asset's uses and its rename are the same from every file, so a service only says which asset is meant. */
export type NameTarget =
  | { readonly kind: "asset"; readonly asset: AssetEntry }
  | { readonly kind: "file"; readonly file: string }
  | DeclaredTarget;

/** Something that is declared in a text: a schema's field, or a name in a script. */
export interface DeclaredTarget {
  readonly kind: "declared";
  readonly declarations: readonly SourceRange[];
  /** Returns the uses, without the declarations. */
  uses(): SourceRange[];
  /** Returns the edits of each file that give it a new name, or the reason why it cannot have that name. */
  rename(name: string): ReadonlyMap<string, readonly TextEdit[]> | string;
}

export interface FileSymbol {
  readonly name: string;
  readonly kind: NameKind;
  readonly detail?: string | undefined;
  readonly range: Range;
  /** The part of `range` that is the name. */
  readonly nameRange: Range;
  readonly children: readonly FileSymbol[];
}

export interface InlayHint {
  readonly offset: number;
  readonly text: string;
}
