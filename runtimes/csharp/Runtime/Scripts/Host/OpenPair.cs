// The call that will close an open pair. It is plain data, since the script that opened the pair may have changed or
// gone by the time it is closed.
#nullable enable
using System.Linq;

namespace Gamebake.Scripts
{
    internal sealed class OpenPair
    {
        /// <summary>The closer's arguments as a save holds variables, in the order of their names.</summary>
        private readonly JsonValue arguments;

        public OpenPair(string opener, string closer, string target, JsonValue arguments, string file, int line)
        {
            (Opener, Closer, Target, this.arguments, File, Line) = (opener, closer, target, arguments, file, line);
            Key = KeyOf(closer, target, arguments);
        }

        public string Key { get; }

        public string Opener { get; }

        public string Closer { get; }

        /// <summary>The id of the entity that the opener was called for, which need not be its caller.</summary>
        public string Target { get; }

        public string File { get; }

        public int Line { get; }

        /// <summary>The start order of the handler that opened the pair, unless a restore did not keep that.</summary>
        public long? OpenedBy { get; set; }

        /// <summary>
        /// Whether the pair has come through a restore or a reload, so other code may have opened it.
        /// </summary>
        public bool IsRestored { get; private set; }

        public long Bytes => MemoryCost.Pair + MemoryCost.OfText(Key);

        /// <summary>Returns a text that is the same for two calls of a closer with one target and arguments.</summary>
        public static string KeyOf(string closer, string target, JsonValue arguments) =>
            JsonValue.NewList(closer, target, JsonValue.NewList(arguments.Items.Select(each => each[2]))).ToString();

        /// <summary>Reads a saved pair. The handlers are the entity's saved ones, or null where one was lost.</summary>
        public static OpenPair Restore(JsonValue saved, Handler?[] handlers) => new OpenPair(
            saved["opener"].AsString(),
            saved["closer"].AsString(),
            saved["target"].AsString(),
            saved["arguments"],
            saved["file"].AsString(),
            saved["line"].AsInt32())
        {
            OpenedBy = handlers.ElementAtOrDefault(saved["handler"].AsInt32())?.StartOrder,
            IsRestored = true,
        };

        public JsonValue Save(Entity owner) => JsonValue.NewObject()
            .Set("opener", Opener)
            .Set("closer", Closer)
            .Set("target", Target)
            .Set("arguments", arguments)
            .Set("file", File)
            .Set("line", Line)
            .Set("handler", owner.Handlers.FindIndex(handler => handler.StartOrder == OpenedBy));

        /// <summary>Returns the arguments for the game. One that held content which is gone is unset.</summary>
        public NativeArguments ArgumentsFor(Machine machine) => new NativeArguments(arguments.Items.Select(saved =>
        {
            ScriptType type = ScriptType.Parse(saved[1].AsString());
            Boxed value = new SavedValues(machine).Restore(type, saved[2]) ?? Boxed.Unset(type);
            return (saved[0].AsString(), Marshaller.ToGame(value));
        }));
    }
}
