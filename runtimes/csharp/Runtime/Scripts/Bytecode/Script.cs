// A script as the machine runs it: verified code, with its functions and variables indexed by name. These objects hold
// no state of any world. ScriptReader.cs makes them.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake.Scripts
{
    internal sealed class Script
    {
        /// <summary>The script of an entity whose id is only reserved.</summary>
        public static readonly Script None = new Script("", "", 0, null);

        public Script(string key, string file, uint checksum, QuestInfo? quest)
        {
            Key = key;
            File = file;
            Checksum = checksum;
            Quest = quest;
        }

        /// <summary>The asset's key, or for a quest its id, <c>quest:Name</c>.</summary>
        public string Key { get; }

        /// <summary>The key of the script whose file has this code, under which its texts are translated.</summary>
        public string FileKey => Quest?.FileKey ?? Key;

        public string File { get; }

        public uint Checksum { get; }

        /// <summary>The quest whose script this is, if it is one.</summary>
        public QuestInfo? Quest { get; }

        /// <summary>The asset that the script was read from, by which a reload knows that it has not changed.</summary>
        public ContentValue Stored { get; set; }

        public ScopeDefinition Top { get; } = new ScopeDefinition("");

        public ScopeDefinition[] States { get; set; } = Array.Empty<ScopeDefinition>();

        public Routine[] Routines { get; set; } = Array.Empty<Routine>();

        public double[] Numbers { get; set; } = Array.Empty<double>();

        public string[] Texts { get; set; } = Array.Empty<string>();

        /// <summary>The parsed form of each text that an instruction uses as a type, by the text's index.</summary>
        public ScriptType[] Types { get; set; } = Array.Empty<ScriptType>();

        public CallSite[] Sites { get; set; } = Array.Empty<CallSite>();

        public NativeDeclaration[] Natives { get; set; } = Array.Empty<NativeDeclaration>();

        /// <summary>The quests that the script's file declares.</summary>
        public Script[] Quests { get; set; } = Array.Empty<Script>();

        /// <summary>The most number registers that any state takes. A scope of this size fits every state.</summary>
        public int MaxStateNumbers { get; set; }

        public ScopeDefinition? FindState(string? name) => Array.Find(States, state => state.Name == name);
    }

    internal sealed class QuestInfo
    {
        public QuestInfo(string name, string fileKey, bool isOff, string description, string[] steps)
        {
            Name = name;
            FileKey = fileKey;
            IsOff = isOff;
            Description = description;
            Steps = steps;
        }

        public string Name { get; }

        /// <summary>The key of the script whose file declares the quest.</summary>
        public string FileKey { get; }

        public string Sector => FileKey.Substring(0, Math.Max(0, FileKey.LastIndexOf('/')));

        public bool IsOff { get; }

        public string Description { get; }

        /// <summary>The comment of each state, in the order of the script's states.</summary>
        public string[] Steps { get; }

        public static string IdOf(string name) => "quest:" + name;
    }

    internal sealed class NativeDeclaration
    {
        public NativeDeclaration(string name, ScriptType type, bool isProperty)
        {
            Name = name;
            Type = type;
            IsProperty = isProperty;
        }

        public string Name { get; }

        /// <summary>The type of a property, or of a function's result.</summary>
        public ScriptType Type { get; }

        public bool IsProperty { get; }
    }

    internal sealed class Variable : TypedRegister
    {
        public Variable(string name, ScriptType type, int register, Routine? initialiser)
            : base(name, type, register) => Initialiser = initialiser;

        public Routine? Initialiser { get; }
    }

    /// <summary>What one state, or the top level of a script, declares. A <see cref="Scope"/> has the values.</summary>
    internal sealed class ScopeDefinition
    {
        private readonly Dictionary<string, Variable> variablesByName = new Dictionary<string, Variable>();
        private readonly Dictionary<string, Routine> functions = new Dictionary<string, Routine>();

        public ScopeDefinition(string name) => Name = name;

        /// <summary>The state's name, or empty for the top level.</summary>
        public string Name { get; }

        public RegisterLayout Layout { get; } = new RegisterLayout();

        /// <summary>The variables, in the order of declaration.</summary>
        public List<Variable> Variables { get; } = new List<Variable>();

        public Routine? OnEnter { get; private set; }

        public Routine? OnUpdate { get; private set; }

        public Routine? OnExit { get; private set; }

        public bool HasInitialisers { get; private set; }

        public IReadOnlyDictionary<string, Routine> Functions => functions;

        public Variable? FindVariable(string name) => variablesByName.GetValueOrDefault(name);

        public Routine? FindFunction(string name) => functions.GetValueOrDefault(name);

        /// <summary>Returns a name as messages and saves write it: <c>name</c>, or <c>State.name</c>.</summary>
        public string Qualify(string name) => Name.Length > 0 ? $"{Name}.{name}" : name;

        public void AddVariable(string name, ScriptType type, Routine? initialiser)
        {
            var variable = new Variable(name, type, Layout.Add(type), initialiser);
            variablesByName[name] = variable;
            Variables.Add(variable);
            HasInitialisers |= initialiser != null;
        }

        public void AddFunction(string name, Routine routine)
        {
            functions[name] = routine;
            if (name == "OnEnter") OnEnter = routine;
            else if (name == "OnUpdate") OnUpdate = routine;
            else if (name == "OnExit") OnExit = routine;
        }
    }
}
