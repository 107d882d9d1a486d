// What a restore or a reload reports about the things that it could not keep.
#nullable enable
namespace Gamebake
{
    /// <summary>The kinds of thing that an entity can lose when its script changes.</summary>
    public enum LossKind
    {
        /// <summary>The script is gone, and the entity with it.</summary>
        Script,

        /// <summary>The state is gone, so the entity enters its first one.</summary>
        State,

        /// <summary>The variable is gone, has another type, or held content that is gone.</summary>
        Variable,

        /// <summary>A waiting handler has ended, because its code or its state has changed.</summary>
        Handler,
    }

    /// <summary>Something that a restore or a reload could not keep.</summary>
    public sealed class Loss
    {
        internal Loss(string entityId, LossKind kind, string name, string what) =>
            (EntityId, Kind, Name, Message) = (entityId, kind, name, $"{entityId}: {what}");

        /// <summary>The id of the entity that lost it.</summary>
        public string EntityId { get; }

        /// <summary>What kind of thing it was.</summary>
        public LossKind Kind { get; }

        /// <summary>The name of the script, state, variable or function.</summary>
        public string Name { get; }

        /// <summary>A line for a log.</summary>
        public string Message { get; }

        /// <summary>Returns the message.</summary>
        public override string ToString() => Message;
    }
}
