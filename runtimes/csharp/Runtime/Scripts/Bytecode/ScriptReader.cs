// Reads a stored script, and verifies it on the way. docs/specification/bytecode.md describes the members.
#nullable enable
using System;
using System.Linq;

namespace Gamebake.Scripts
{
    internal static class ScriptReader
    {
        /// <summary>The name of the asset type that holds compiled scripts.</summary>
        public const string AssetType = "Script";

        private const int NewestFormat = 2;
        private const int MaxRegisters = 65535;
        private const int NoIndex = -1;

        /// <exception cref="ContentException">The script is damaged, or of a newer format.</exception>
        public static Script Read(string key, JsonValue stored, QuestInfo? quest = null)
        {
            string name = $"the script {JsonWriter.Quote(key)}";
            if (stored["format"].Kind == ValueKind.Number && stored["format"].AsDouble() > NewestFormat)
            {
                string message = $"{name} has format {stored["format"]}, "
                    + $"and this gamebake runs up to {NewestFormat}; upgrade gamebake";
                throw new ContentException(ContentErrorCode.NewerFormat, message);
            }

            try
            {
                return ReadScript(key, stored, quest);
            }
            catch (BadBytecodeException cause)
            {
                throw ContentException.Damaged(null, $"{name} is damaged: {cause.Message}", cause);
            }
            catch (FormatException cause)
            {
                throw ContentException.Damaged(null, $"{name} is damaged", cause);
            }
        }

        private static Script ReadScript(string key, JsonValue stored, QuestInfo? quest)
        {
            JsonValue covered = JsonValue.NewObject();
            foreach ((string name, JsonValue member) in stored.Members.Where(each => each.Key != "checksum"))
            {
                covered[name] = member;
            }

            uint checksum = Checksum.Of(covered);
            Verifier.Check(
                stored["checksum"].IsSameScalar(checksum) && stored["format"].AsInt32() >= 1, "its checksum is wrong");

            var script = new Script(key, stored["file"].AsString(), checksum, quest)
            {
                Numbers = ArrayOf(stored["numbers"], each => each.AsDouble()),
                Texts = ArrayOf(stored["texts"], each => each.AsString()),
                Types = new ScriptType[stored["texts"].Items.Count],
                States = ArrayOf(stored["states"], each => new ScopeDefinition(each["name"].AsString())),
                Sites = ArrayOf(stored["sites"], ReadSite),
                Natives = ArrayOf(stored["natives"], each =>
                    new NativeDeclaration(each["name"].AsString(), TypeOf(each), each["isProperty"].IsTrue)),
            };
            for (int i = 1; i < script.Sites.Length; i++) script.Sites[i - 1].Closer = script.Sites[i].AsCloser();
            script.Routines = ArrayOf(stored["functions"], each => ReadSignature(script, each));
            ReadVariables(script, null, stored["variables"]);
            for (int i = 0; i < script.States.Length; i++)
            {
                ReadVariables(script, script.States[i], stored["states"][i]["variables"]);
            }

            script.MaxStateNumbers = script.States.Select(state => state.Layout.NumberCount).DefaultIfEmpty().Max();
            for (int i = 0; i < script.Routines.Length; i++) ReadCode(script.Routines[i], stored["functions"][i]);
            if (quest is null && !stored["quests"].IsAbsent)
            {
                script.Quests = ArrayOf(stored["quests"], each => ReadQuest(key, each));
            }

            return script;
        }

        private static Script ReadQuest(string fileKey, JsonValue stored)
        {
            string name = stored["name"].AsString();
            string[] steps = ArrayOf(stored["steps"], each => each.AsString());
            var quest = new QuestInfo(name, fileKey, stored["isOff"].IsTrue, stored["description"].AsString(), steps);
            return Read(QuestInfo.IdOf(name), stored["script"], quest);
        }

        private static CallSite ReadSite(JsonValue stored) => new CallSite(
            stored["name"].AsString(),
            ReadRegister(stored["result"]),
            ArrayOf(stored["arguments"], each => new Argument(ReadRegister(each), each["isVariable"].IsTrue)));

        private static TypedRegister ReadRegister(JsonValue stored) =>
            new TypedRegister(stored["name"].AsString(), TypeOf(stored), stored["register"].AsInt32());

        private static Routine ReadSignature(Script script, JsonValue stored)
        {
            string name = stored["name"].AsString();
            int stateIndex = stored["state"].AsInt32();
            int numberCount = stored["numberCount"].AsInt32(), refCount = stored["refCount"].AsInt32();
            var layout = new RegisterLayout();
            ScriptType resultType = ScriptType.Parse(stored["result"].AsString());
            var result = new TypedRegister("", resultType, layout.Add(resultType));
            Parameter[] parameters = ArrayOf(stored["parameters"], each =>
                new Parameter(each["name"].AsString(), TypeOf(each), each["hasDefault"].IsTrue, layout));
            Verifier.Check(
                layout.NumberCount <= numberCount && layout.RefCount <= refCount, $"{name} has too few registers");
            Verifier.Check((long)numberCount + refCount <= MaxRegisters, $"{name} has too many registers");
            Verifier.Check(stateIndex >= NoIndex && stateIndex < script.States.Length, $"{name} is in no state");

            ScopeDefinition? state = stateIndex == NoIndex ? null : script.States[stateIndex];
            var routine = new Routine(script, state, name, result, parameters)
            {
                Hash = stored["hash"].AsDouble(),
                NumberCount = numberCount,
                RefCount = refCount,
            };
            (state ?? script.Top).AddFunction(name, routine);
            return routine;
        }

        private static void ReadVariables(Script script, ScopeDefinition? state, JsonValue stored)
        {
            foreach (JsonValue variable in stored.Items)
            {
                int index = variable["initialiser"].AsInt32();
                Routine? initialiser = script.Routines.ElementAtOrDefault(index);
                bool isOwn = initialiser != null && initialiser.State == state;
                Verifier.Check(index == NoIndex || isOwn, "a variable has no initialiser");
                (state ?? script.Top).AddVariable(variable["name"].AsString(), TypeOf(variable), initialiser);
            }
        }

        private static void ReadCode(Routine routine, JsonValue stored)
        {
            var verifier =
                new Verifier(routine, stored["name"].AsString(), ArrayOf(stored["code"], each => each.AsInt32()));
            verifier.Decode(ArrayOf(stored["lines"], each => each.AsInt32()));
            foreach (JsonValue stop in stored["stops"].Items)
            {
                var point = new SuspendPoint(stop["name"].AsString(), ArrayOf(stop["live"], ReadRegister));
                verifier.AddSuspendPoint(stop["offset"].AsInt32(), point);
            }
        }

        private static ScriptType TypeOf(JsonValue named) => ScriptType.Parse(named["type"].AsString());

        private static T[] ArrayOf<T>(JsonValue list, Func<JsonValue, T> read) => list.Items.Select(read).ToArray();
    }
}
