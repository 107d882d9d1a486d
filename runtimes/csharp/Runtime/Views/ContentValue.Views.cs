// This part of `ContentValue` has what only generated code needs.
#nullable enable

namespace Gamebake
{
    public readonly partial struct ContentValue
    {
        /// <summary>
        /// The number that the expected types, or else the build's, give to an enum's member. It is -1 for a member
        /// that the game does not know.
        /// </summary>
        public int EnumNumber => Is(Storage.Enum) ? Member.KnownNumber : throw IsNot("a member of an enum");

        /// <summary>
        /// Returns <see cref="Choice"/> if <see cref="ChoiceIndex"/> is this index, and else an absent value.
        /// </summary>
        public ContentValue ChoiceAt(int index)
        {
            ContentValue choice = Is(Storage.Union) ? Choice : throw IsNot("a choice");
            return choice.type.KnownIndex == index ? choice : default;
        }

        /// <summary>Returns the key that a reference holds, which may be a number. Text is decoded only once.</summary>
        public string AsKey() =>
            Is(Storage.String) ? buffer.KeptString(at) : Kind == ValueKind.Number ? ToString() : AsString();
    }
}
