// Registers come in two banks: one for numbers, booleans and vectors, and one for references.
#nullable enable
namespace Gamebake.Scripts
{
    /// <summary>A named value and its first register. The type decides the bank.</summary>
    internal class TypedRegister
    {
        public TypedRegister(string name, ScriptType type, int register)
        {
            // The game's own literals are interned, so looking up an argument by name compares only addresses.
            Name = string.Intern(name);
            Type = type;
            Register = register;
        }

        public string Name { get; }

        public ScriptType Type { get; }

        public int Register { get; }
    }

    /// <summary>Hands out registers in order. The compiler does the same, so bytecode need not store them.</summary>
    internal sealed class RegisterLayout
    {
        public int NumberCount { get; private set; }

        public int RefCount { get; private set; }

        public int Add(ScriptType type)
        {
            int register = type.Width > 0 ? NumberCount : RefCount;
            NumberCount += type.Width;
            if (type.Width == 0 && type != ScriptType.Nothing) RefCount++;
            return register;
        }
    }
}
