// Writes the C# for a project's natives and events: the interface that a game implements, the code that binds it to a
// world without reflection, and a method that sends each event.
import { NOTHING } from "../../runtime/format/bytecode/types.js";
import {
  block,
  type CodeLines,
  describe,
  INHERITED_NAMES,
  NameScope,
  parameterName,
  pascalCase,
  stringLiteral,
  summary,
  xmlCode,
} from "../../schema/generate/csharp/syntax.js";
import type { CSharpTypes } from "../../schema/generate/csharp/types.js";
import type { Binding, DescribedBinding } from "../../script/declarations.js";
import { hostTypeOf, VALUE } from "./host-types.js";

const SELF = "Runtime::Entity self";

/** One native's members of the interface, the call that binds them, and the struct of its arguments if it has any. */
interface NativeCode {
  readonly members: CodeLines[];
  readonly binding: string;
  readonly declarations: CodeLines[];
}

export function hostDeclarations(bindings: readonly DescribedBinding[], types: CSharpTypes): CodeLines[] {
  const writer = new HostWriter(types);
  const ofKind = (kind: Binding["kind"]) => bindings.filter(({ binding }) => binding.kind === kind);
  const natives = [
    ...ofKind("native").map((each) => writer.function(each)),
    ...ofKind("property").map((each) => writer.property(each)),
  ];
  const bind = [
    summary("Binds the host, for <c>WorldOptions.Natives</c>."),
    "public static Runtime::Natives ToNatives(this IScriptHost host) => new Runtime::Natives()",
    ...natives.map(({ binding }) => `    ${binding}`),
  ];
  return [
    block(
      [
        summary("The natives that the scripts declare, which the game implements."),
        "public partial interface IScriptHost",
      ],
      natives.flatMap(({ members }) => members),
    ),
    ...natives.flatMap(({ declarations }) => declarations),
    block(
      [summary("Gives a game's natives to a world."), "public static partial class ScriptHost"],
      [bind.with(-1, `${bind.at(-1)};`)],
    ),
    block(
      [summary("The events that the scripts declare."), "public static partial class ScriptEvents"],
      ofKind("event").flatMap((each) => writer.event(each)),
    ),
  ];
}

class HostWriter {
  private readonly typeNames: NameScope;
  private readonly memberNames = new NameScope(["IScriptHost", "ToNatives", ...INHERITED_NAMES]);
  private readonly eventNames = new NameScope([]);

  constructor(private readonly types: CSharpTypes) {
    this.typeNames = types.scope.copy();
  }

  function({ binding, description }: DescribedBinding): NativeCode {
    const name = this.memberNames.take(pascalCase(binding.name));
    const result = binding.result === NOTHING ? undefined : hostTypeOf(this.types, binding.result);
    const struct = binding.parameters.length > 0 ? this.typeNames.take(`${name}Arguments`) : undefined;
    const parameters = [SELF, ...(struct ? [`${struct} args`] : [])];
    const given = ["self", ...(struct ? [`new ${struct}(args)`] : [])];
    if (binding.waits) {
      const task = `Runtime::NativeTask${result ? `<${result.name}>` : ""}`;
      parameters.push(`${task} task`);
      given.push(result ? `new ${task}(task, static result => ${result.toScript("result")})` : "task");
    }
    const call = `host.${name}(${given.join(", ")})`;
    const returned = binding.waits ? undefined : result;
    const adder = binding.waits ? "AddWaiting" : returned ? "AddFunction" : "AddAction";
    const body = `(self, args${binding.waits ? ", task" : ""}) => ${returned?.toScript(call) ?? call}`;
    const comment = describe({ description }, `The native function ${xmlCode(binding.name)}.`);
    return {
      members: [[...comment, `${returned?.name ?? "void"} ${name}(${parameters.join(", ")});`]],
      binding: `.${adder}(${stringLiteral(binding.name)}, ${body})`,
      declarations: struct ? [this.arguments(struct, binding)] : [],
    };
  }

  property({ binding, description }: DescribedBinding): NativeCode {
    const [get, set] = ["Get", "Set"].map((verb) => this.memberNames.take(verb + pascalCase(binding.name)));
    const type = hostTypeOf(this.types, binding.result);
    const refusal = `new global::System.NotSupportedException(${stringLiteral(`${binding.name} is read-only`)})`;
    const getter = `self => ${type.toScript(`host.${get}(self)`)}`;
    const setter = `(self, value) => host.${set}(self, ${type.fromScript("value")})`;
    return {
      members: [
        [
          ...describe({ description }, `The native property ${xmlCode(binding.name)}.`),
          `${type.name} ${get}(${SELF});`,
        ],
        [
          summary(`Sets ${xmlCode(binding.name)}. Leave it out to make the property read-only.`),
          `void ${set}(${SELF}, ${type.name} value) => throw ${refusal};`,
        ],
      ],
      binding: `.AddProperty(${stringLiteral(binding.name)}, ${getter}, ${setter})`,
      declarations: [],
    };
  }

  /** An argument that has a default may be null, which leaves it out. */
  event({ binding, description }: DescribedBinding): CodeLines[] {
    const names = new NameScope(["receiver"]);
    const lastRequired = binding.parameters.findLastIndex((each) => each.default === undefined);
    const all = binding.parameters.map((parameter, i) => {
      const [name, type] = [names.take(parameterName(parameter.name)), hostTypeOf(this.types, parameter.type)];
      const entry = `[${stringLiteral(parameter.name)}] =`;
      if (parameter.default === undefined) return [`${type.name} ${name}`, `${entry} ${type.toScript(name)}`];
      const isNullable = type.name.endsWith("?");
      const value = type.toScript(type.isStruct && !isNullable ? `${name}.Value` : name);
      return [
        `${type.name}${isNullable ? "" : "?"} ${name}${i > lastRequired ? " = null" : ""}`,
        `${entry} ${name} is null ? default(${VALUE}) : ${value}`,
      ];
    });
    const parameters = all.map(([declared]) => `, ${declared}`).join("");
    const values = all.length > 0 ? `, new Runtime::ScriptArguments { ${all.map(([, it]) => it).join(", ")} }` : "";
    const name = this.eventNames.take(pascalCase(binding.name));
    const method = (result: string, verb: string, receiver: string) => [
      ...describe({ description }, `${verb}s the event ${xmlCode(binding.name)}.`),
      `public static ${result} ${verb}${name}(this Runtime::${receiver} receiver${parameters}) =>`,
      `    receiver.${verb}(${stringLiteral(binding.name)}${values});`,
    ];
    return [method(VALUE, "Send", "Entity"), method("void", "Broadcast", "World")];
  }

  private arguments(name: string, binding: Binding): CodeLines {
    const scope = new NameScope([name, "Raw", ...INHERITED_NAMES]);
    const properties = binding.parameters.map((parameter) => {
      const [type, stored] = [hostTypeOf(this.types, parameter.type), `Raw[${stringLiteral(parameter.name)}]`];
      return block(
        [
          summary(`The argument ${xmlCode(parameter.name)}.`),
          `public ${type.name} ${scope.take(pascalCase(parameter.name))}`,
        ],
        [[`get => ${type.fromScript(stored)};`, `set => ${stored} = ${type.toScript("value")};`]],
      );
    });
    const comment = `The arguments of ${xmlCode(binding.name)}. What the native sets is copied back to the script.`;
    return block(
      [summary(comment), `public readonly partial struct ${name}`],
      [
        [`internal ${name}(Runtime::NativeArguments arguments) => Raw = arguments;`],
        ...properties,
        [summary("The arguments without types."), "public Runtime::NativeArguments Raw { get; }"],
      ],
    );
  }
}
