// Says what a word of a data file stands for: an asset, a file, a script's variable or a part of the schema.
import type { Project } from "../../../repo/project.js";
import { type ScriptVariable, variablesOfScript } from "../scripts/script-variables.js";
import type { NameTarget } from "../text-service.js";
import { type BoundField, textOf } from "./bindings.js";
import type { BoundText } from "./bound-text.js";
import { linkTargetOf, shapeOfNames } from "./links.js";
import { fieldTarget, memberTarget } from "./schema-targets.js";
import { scriptOf, variableOf } from "./variables.js";
import type { RecordWord } from "./words.js";

export function targetOfWord(word: RecordWord): NameTarget | undefined {
  const { project, source } = word.record;
  switch (word.kind) {
    case "key": {
      const { asset } = word.record;
      return asset && { kind: "asset", asset };
    }
    case "parent":
      return word.parent && { kind: "asset", asset: { type: source.type.name, entry: word.parent } };
    case "scalar": {
      const { bound, scalar } = word;
      return linkTargetOf(project, bound.shapeOf(scalar), textOf(scalar.node)) ?? memberTarget(project, bound, scalar);
    }
    case "name": {
      const { bound, field } = word;
      return (
        scriptVariableOf(project, bound, field)?.target ??
        linkTargetOf(project, shapeOfNames(bound.shapeOf(field.owner)), field.name) ??
        fieldTarget(project, bound, field)
      );
    }
  }
}

export function scriptVariableOf(project: Project, bound: BoundText, field: BoundField): ScriptVariable | undefined {
  const script = scriptOf(project, bound, field.owner);
  const variable = script && variableOf(script, field);
  return variable && variablesOfScript(project, script.key).find(({ name }) => name === variable.name);
}
