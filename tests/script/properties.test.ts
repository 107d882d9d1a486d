// Property tests of the compiler and the machine together, on random scripts and on damaged source, bytecode and saves.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checksumOf } from "../../src/runtime/format/checksum.js";
import { ContentError } from "../../src/runtime/format/errors.js";
import { damage, mangled } from "../support/mangle.js";
import { filesBelow } from "../support/project.js";
import { randomScript, textOf } from "../support/random-scripts.js";
import { seeded } from "../support/random-types.js";
import { evaluate, LIMITS } from "../support/reference-evaluator.js";
import { compileAlone, contentOf, recording, throughJson } from "../support/scripts.js";

const TICKS = 8;
/** A failing script is reported as it is, because shrinking one takes minutes. */
const runs = (count) => ({ ...seeded(count), endOnFailure: true });

function compiled(text) {
  const { bytecode, diagnostics } = compileAlone(text);
  expect(
    diagnostics.filter(({ severity }) => severity === "error"),
    text,
  ).toEqual([]);
  return bytecode;
}

function started(content, limits = LIMITS) {
  const run = recording(content, { limits });
  run.world.spawn("main", { id: "one", variables: { other: "two" } });
  run.world.spawn("main", { id: "two", variables: { other: "one" } });
  return run;
}

const stoppedIn = (world) => world.entities().flatMap(({ id, error }) => (error ? id : []));

test("the machine does what the reference evaluator does", () => {
  let printed = 0;
  fc.assert(
    fc.property(randomScript, (script) => {
      const text = textOf(script);
      const { world, tick } = started(contentOf(compiled(text)));
      const result = { printed: tick(TICKS), stopped: stoppedIn(world) };
      expect(result, text).toEqual(evaluate(script, TICKS));
      printed += result.printed.length;
    }),
    runs(200),
  );
  expect(printed).toBeGreaterThan(4000);
});

test("saving and restoring, or reloading, at any update changes nothing that comes after", () => {
  let waiting = 0;
  fc.assert(
    fc.property(randomScript, fc.nat(TICKS), (script, at) => {
      const text = textOf(script).replace(/(?<=OnUpdate\(\) \{)/g, " Print(Random())");
      const content = contentOf(compiled(text));
      const [original, reloaded] = [started(content), started(content)];
      expect(original.tick(at)).toEqual(reloaded.tick(at));
      const saved = throughJson(original.world.save());
      waiting += saved.world.entities.flatMap(({ handlers }) => handlers).length;
      // The same functions, at other lines and with other indexes, must still take over the saved handlers.
      const moved = contentOf(compiled(`\nFunction First() { }\n${text.replaceAll("\n", " // more\r\n\r\n")}`));
      const mayRevive = stoppedIn(original.world).length > 0;
      const restored = recording(mayRevive ? content : moved, { limits: LIMITS, saved });
      if (!mayRevive) reloaded.world.reload(moved);
      const after = original.tick(TICKS);
      for (const { tick, world } of [restored, reloaded])
        expect([tick(TICKS), stoppedIn(world), world.lost], text).toEqual([after, stoppedIn(original.world), []]);
    }),
    runs(100),
  );
  expect(waiting).toBeGreaterThan(25);
});

test("a world goes on under any other script, with no errors but the script's own", () => {
  fc.assert(
    fc.property(randomScript, randomScript, fc.nat(4), (before, after, kept) => {
      const { world, tick, errors } = started(contentOf(compiled(textOf(before))));
      tick(3);
      const mixed = {
        ...before,
        states: before.states.map((state, i) =>
          i === kept ? { ...state, functions: state.functions.slice(-2) } : state,
        ),
      };
      for (const script of [mixed, after]) {
        const { bytecode } = compileAlone(textOf(script));
        if (bytecode) world.reload(contentOf(bytecode));
        tick(3);
      }
      expect(errors.filter((error) => "cause" in error)).toEqual([]);
    }),
    runs(50),
  );
});

const SUITE = join(import.meta.dirname, "suite");
const samples = filesBelow(SUITE).map((file) => readFileSync(join(SUITE, file), "utf8").replace(/\/\/.*/g, ""));
const host = readFileSync(join(import.meta.dirname, "project/s/host.zephyr"), "utf8").replace(/.*Weapon.*/g, "");
const door = readFileSync(join(import.meta.dirname, "project/s/door.zephyr"), "utf8");
const tokensOf = (text) => text.match(/\s+|\w+|"[^"\n]*"|[^\w\s]/g);
const AWKWARD_TOKENS = ['"', "/*", "\\", "\0", "\ud800", "😀", "1e999", "List<", "Quest", "Native", "Event"];

test("mangled source gives located errors or bytecode that runs, and never a crash", () => {
  const token = fc.constantFrom(...AWKWARD_TOKENS, ...new Set(samples.flatMap(tokensOf)));
  const cuts = fc.array(fc.tuple(fc.nat(9999), fc.nat(2), fc.oneof(fc.constant(""), token, fc.nat(9999))), {
    minLength: 1,
    maxLength: 4,
  });
  const natives = new Proxy({}, { get: () => Object.assign(() => 0, { get: () => 0 }) });
  const seen = { sound: 0, faulty: 0 };
  fc.assert(
    fc.property(fc.constantFrom(...samples, host, door), cuts, (sample, edits) => {
      const tokens = tokensOf(sample).filter((each) => each.trim());
      for (const [at, length, put] of edits)
        tokens.splice(
          at % (tokens.length + 1),
          length,
          typeof put === "number" ? (tokens[put % tokens.length] ?? "") : put,
        );
      const text = `${tokens.join(edits.length > 2 ? "\n" : " ")}\n${sample === host ? "" : host}`;
      const { bytecode, diagnostics } = compileAlone(text);
      seen[bytecode ? "sound" : "faulty"] += 1;
      expect(!bytecode, text).toBe(diagnostics.some(({ severity }) => severity === "error"));
      for (const { line, column, message } of diagnostics)
        expect(line >= 1 && column >= 1 && !/undefined|\ba \?/.test(message), `${message}\n${text}`).toBe(true);
      if (!bytecode) return;
      const { world, tick, errors } = recording(contentOf(bytecode), {
        host: natives,
        limits: { steps: 2000, entities: 20 },
      });
      world.spawn("main");
      tick(3);
      expect(
        errors.filter(({ cause }) => cause instanceof TypeError && !/must be/.test(cause.message)),
        text,
      ).toEqual([]);
      world.save();
    }),
    runs(2000),
  );
  expect(Math.min(seen.sound, seen.faulty)).toBeGreaterThan(15);
});

test("damaged bytecode is refused, and with a forged checksum it is refused or stays within its limits", () => {
  let refused = 0;
  fc.assert(
    fc.property(randomScript, damage, (script, [at, put]) => {
      const damaged = mangled(compiled(textOf(script)), at, put);
      expect(() => recording(contentOf(damaged))).toThrow(ContentError);
      const forged = { ...damaged, checksum: checksumOf({ ...damaged, checksum: undefined }) };
      let run = {};
      try {
        run = recording(contentOf(forged), { limits: { ...LIMITS, steps: 5000 } });
      } catch (cause) {
        expect(cause).toBeInstanceOf(ContentError);
        refused += 1;
      }
      run.world?.spawn("main");
      run.tick?.(3);
    }),
    runs(150),
  );
  expect(refused).toBeGreaterThan(25);
});

test("a damaged save is refused", () => {
  fc.assert(
    fc.property(randomScript, damage, (script, [at, put]) => {
      const content = contentOf(compiled(textOf(script)));
      const { world, tick } = started(content);
      tick(2);
      expect(() => recording(content, { saved: mangled(world.save(), at, put) })).toThrow(ContentError);
    }),
    runs(30),
  );
});
