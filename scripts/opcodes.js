// Writes what follows from the table of opcodes: the C# runtime's enums and operand table, and the specification's
// table of instructions. `node scripts/opcodes.js` rewrites both, and a test fails while either is stale.
// The table's comments are its prose, so this script reads the table as text.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const CSHARP = "runtimes/csharp/Runtime/Scripts/Bytecode/OpCodes.cs";
const SPECIFICATION = "docs/specification/bytecode.md";
const DOC_COMMENT = String.raw`/\*\*((?:(?!\*/).)*)\*/\s*`;

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const capitalised = (name) => name[0].toUpperCase() + name.slice(1);
const proseOf = (comment) =>
  comment
    .replace(/\n\s*\*?/g, " ")
    .replace(/ +/g, " ")
    .trim();
const matches = (text, pattern) => [...text.matchAll(new RegExp(pattern, "gs"))];

/** Returns the opcodes by number, the kinds of operand, and the names of the maths functions by number. */
export function readTable() {
  const source = read("src/runtime/format/bytecode/opcodes.ts");
  const opcodes = matches(source, String.raw`${DOC_COMMENT}(\w+): opcode\((\d+), \{(.*?)\}\)`).map((row) => ({
    name: row[2],
    number: Number(row[3]),
    meaning: proseOf(row[1]),
    operands: matches(row[4], String.raw`(\w+): "(\w+)"`).map(([, name, kind]) => ({ name, kind })),
  }));
  const kinds = matches(read("src/runtime/format/bytecode/operands.ts"), String.raw`${DOC_COMMENT}\| "(\w+)"`);
  const maths = matches(source.slice(source.indexOf("enum Maths")), String.raw`(\w+) = (\d+),`);
  return {
    opcodes: opcodes.sort((a, b) => a.number - b.number),
    kinds: kinds.map(([, comment, name]) => ({ name, meaning: proseOf(comment) })),
    maths: maths.sort((a, b) => a[2] - b[2]).map(([, name]) => name),
  };
}

function csharp({ opcodes, kinds, maths }) {
  const lines = (items, indent) => items.map((item) => `${" ".repeat(indent)}${item}`).join("\n");
  const member = ({ name, number, operands }) => {
    const fields = operands.map((operand, i) => `${"ABCDE"[i]}: ${operand.name}`).join(", ");
    return `${name} = ${number},${fields && ` // ${fields}`}`;
  };
  const row = ({ name, operands }) => `Kinds(${operands.map(({ kind }) => capitalised(kind)).join(", ")}), // ${name}`;
  return `// The instruction set. scripts/opcodes.js writes this file from src/runtime/format/bytecode/opcodes.ts.
// docs/specification/bytecode.md says what each instruction means.
#nullable enable

namespace Gamebake.Scripts
{
    // Inside the namespace, these names win over those that a game imports globally, such as System.Type.
    using static OperandKind;

    internal enum Op
    {
${lines(opcodes.map(member), 8)}
    }

    internal enum OperandKind
    {
${lines(
  kinds.map(({ name }) => `${capitalised(name)},`),
  8,
)}
    }

    internal enum MathsFunction
    {
${lines(
  maths.map((name) => `${name},`),
  8,
)}
    }

    internal static class OpCodes
    {
        /// <summary>The kinds of each opcode's operands, by its number.</summary>
        public static readonly OperandKind[][] Operands =
        {
${lines(opcodes.map(row), 12).replace(/\b(Maths|CallSite)(?=[,)])/g, "OperandKind.$1")}
        };

        /// <summary>The name of each maths function, by its number.</summary>
        public static readonly string[] MathsNames =
        {
${lines(
  maths.map((name) => `"${name}",`),
  12,
)}
        };

        private static OperandKind[] Kinds(params OperandKind[] kinds) => kinds;
    }
}
`;
}

/** The table's comments name the JavaScript runtime's own code, where the specification has sections. */
const SECTIONS = [
  ["that vm/maths.ts computes", "that [Maths](#maths) gives"],
  ["as `textOf` in vm/values.ts writes it", "as [Values](#values) says"],
  [" (vm/random.ts)", ""],
  ["as `layOutCall` orders them", "as [Registers](#registers) says"],
  ["as types.ts writes it", "as [Types](#types) spells it"],
  ["A member of the enum `Maths`", "The number of a [maths function](#maths)"],
];

/** The columns are aligned as Biome aligns them, so that the page passes its check. */
function markdownTable(headings, rows) {
  const linked = (cell) => SECTIONS.reduce((text, [code, section]) => text.replace(code, section), String(cell));
  const body = rows.map((cells) => cells.map(linked));
  const widths = headings.map((heading, i) => Math.max(heading.length, ...body.map((cells) => cells[i].length)));
  const line = (cells) => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(" | ")} |`;
  return [headings, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}

/** Replaces the table that follows each marker, such as `<!-- generated: instructions -->`. */
function specification({ opcodes, kinds }) {
  const operandsOf = (operands) => operands.map(({ name, kind }) => `\`${name}\`: ${kind}`).join(", ");
  const tables = {
    operands: markdownTable(
      ["Kind", "The operand is"],
      kinds.map(({ name, meaning }) => [name, meaning]),
    ),
    instructions: markdownTable(
      ["Opcode", "Name", "Operands", "Meaning"],
      opcodes.map(({ number, name, operands, meaning }) => [number, `\`${name}\``, operandsOf(operands), meaning]),
    ),
  };
  return read(SPECIFICATION).replace(
    /(<!-- generated: (\w+) -->\n\n)(\|.*\n)*/g,
    (_, marker, name) => `${marker}${tables[name]}\n`,
  );
}

/** Returns the text that each generated file should have, by its path. */
export function generatedFiles() {
  const table = readTable();
  return { [join(ROOT, CSHARP)]: csharp(table), [join(ROOT, SPECIFICATION)]: specification(table) };
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const [path, text] of Object.entries(generatedFiles())) writeFileSync(path, text);
