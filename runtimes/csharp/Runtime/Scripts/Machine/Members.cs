// Reads and assigns `owner.key` and `owner[key]`, where the owner's type is known only at run time.
#nullable enable
namespace Gamebake.Scripts
{
    internal static class Members
    {
        /// <summary>Returns the value if it is an entity that exists. The member is only for the message.</summary>
        public static Entity RequireEntity(Boxed value, string member) =>
            value.Reference is Entity { Exists: true } entity ? entity : throw NoEntity(value, member);

        public static Variable RequireVariable(Entity entity, string name) =>
            entity.Program.Top.FindVariable(name) ?? throw new FaultException($"{entity.Id} has no variable {name}");

        public static Boxed Get(Machine machine, Boxed owner, Boxed key)
        {
            if (owner.Reference is ScriptList items && key.IsNumber) return items.ItemAt(key.Number);
            string name = machine.Meter.TextOf(key);
            switch (owner.Reference)
            {
                case ScriptList list when name == "count": return new Boxed((double)list.Count);
                case ContentObject content: return machine.Library.Assets.Field(content, name, ScriptType.Any, "");
                case Vector vector when vector.AxisOf(name) >= 0: return new Boxed(vector[vector.AxisOf(name)]);
            }

            // A native property hides a variable of the same name.
            Entity entity = RequireEntity(owner, name);
            return machine.Library.Properties.TryGetValue(name, out ScriptType? type)
                ? machine.Natives.GetProperty(entity, name, type)
                : entity.Variables[RequireVariable(entity, name)].Shared();
        }

        /// <summary>Returns what the script must store: a changed copy of a list or a vector, or the entity.</summary>
        public static Boxed With(Machine machine, Boxed owner, Boxed key, Boxed member)
        {
            if (key.IsNumber && owner.Shared().Reference is ScriptList list)
            {
                return new Boxed(list.WithItem(machine.Meter, key.Number, member));
            }

            string name = machine.Meter.TextOf(key);
            if (owner.Reference is ContentObject) throw new FaultException("scripts cannot change content");
            if (owner.Reference is Vector vector && vector.AxisOf(name) >= 0)
            {
                return new Boxed(vector.With(vector.AxisOf(name), member.As(ScriptType.Number, name).Number));
            }

            Entity entity = RequireEntity(owner, name);
            if (machine.Library.Properties.TryGetValue(name, out ScriptType? type))
            {
                machine.Natives.SetProperty(entity, name, Marshaller.ToGame(member.As(type, name)));
            }
            else
            {
                SetVariable(machine, entity, name, member);
            }

            return owner;
        }

        public static void SetVariable(Machine machine, Entity entity, string name, Boxed value)
        {
            Variable variable = RequireVariable(entity, name);
            if (!value.TryAs(variable.Type, out Boxed stored))
            {
                throw value.NotA(variable.Type, $"{name} of {entity.Id}");
            }

            entity.Variables[variable] = machine.Memory.NoteStore(stored, entity.Variables[variable]);
        }

        private static FaultException NoEntity(Boxed value, string member)
        {
            string what = value.Reference is Entity { WasSpawned: false } entity ? $"{entity.Id} has not been spawned"
                : value.IsMissing ? "this is null or destroyed"
                : $"this is {value.Description}";
            return new FaultException($"{what}, so it has no {member}");
        }
    }
}
