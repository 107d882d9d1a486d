// `ExposedEntity` lets tools read and change a script's entity. To them an asset is its key, and an entity its id.
#nullable enable
using System;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake.Live
{
    internal sealed class ExposedEntity : LiveObject
    {
        private readonly Entity entity;

        public ExposedEntity(Entity entity) => this.entity = entity;

        private Machine Machine => entity.Machine;

        public override JsonValue Read()
        {
            JsonValue value = JsonValue.NewObject();
            if (entity.State != null) value["state"] = entity.State;
            if (entity.Error != null) value["error"] = entity.Error.Message;
            value["variables"] = VariablesOf(entity.Variables);
            if (entity.Scope?.Definition.Variables.Count > 0) value["stateVariables"] = VariablesOf(entity.Scope);
            JsonValue properties = JsonValue.NewObject();
            foreach (string name in Machine.Library.Properties.Keys) properties[name] = ReadProperty(name);
            return value.Set("properties", properties).Set("events", JsonValue.NewObject());
        }

        public override void Write(JsonPath path, JsonValue whole)
        {
            if (path.ValueIn(whole).IsAbsent) throw new ArgumentException("all that an entity has must have a value");
            if (path.ToString() == "state")
            {
                EnterState(whole["state"].AsString());
                return;
            }
            if (path.Length < 2) throw new ArgumentException("an entity is changed one value at a time");
            string name = path[1];
            JsonValue value = whole[path[0]][name];
            if (path[0] == "variables")
            {
                CheckIds(value, Population.VariableOf(entity.Program, name).Type);
                entity.Assign(name, FromPlain(value));
                return;
            }
            var set = PropertyNamed(name).Setter ?? throw new ArgumentException($"{name} is read-only");
            set(entity, Checked(name, FromPlain(value)));
        }

        public override Func<JsonValue> PrepareCall(JsonPath path, JsonValue arguments) => () =>
        {
            string name = path[1];
            CheckRunning();
            ScopeDefinition? state = entity.Scope?.Definition ?? entity.PendingState;
            if ((state?.FindFunction(name) ?? entity.Program.Top.FindFunction(name)) == null)
            {
                throw new ArgumentException($"{entity.Id} has no {name} in the state {entity.State}");
            }
            var given = default(ScriptArguments);
            foreach (var (parameter, value) in arguments.Members) given[parameter] = FromPlain(value);
            ScriptValue result = entity.Send(name, given);
            CheckNotStopped();
            return ToPlain(result);
        };

        private static JsonValue VariablesOf(Scope scope) => scope.Definition.Variables.Aggregate(
            JsonValue.NewObject(),
            (all, each) => all.Set(each.Name, ToPlain(Marshaller.Read(scope, each.Register, each.Type))));

        private static JsonValue ToPlain(ScriptValue value) => value.Kind switch
        {
            ScriptValueKind.None => JsonValue.Absent,
            ScriptValueKind.Null => JsonValue.Null,
            ScriptValueKind.Number => value.AsNumber(),
            ScriptValueKind.Bool => value.AsBool(),
            ScriptValueKind.Text => value.AsString(),
            ScriptValueKind.Vec2 => JsonValue.NewObject().Set("x", value.X).Set("y", value.Y),
            ScriptValueKind.Vec3 => JsonValue.NewObject().Set("x", value.X).Set("y", value.Y).Set("z", value.Z),
            ScriptValueKind.List => JsonValue.NewList(value.AsList(ToPlain)),
            ScriptValueKind.Entity => value.AsEntity()!.Id,
            _ => value.AsAssetKey(),
        };

        /// <summary>The only object that fits an entity's type is a vector.</summary>
        private static ScriptValue FromPlain(JsonValue value) => value.Kind switch
        {
            ValueKind.Number => value.AsDouble(),
            ValueKind.Boolean => value.AsBoolean(),
            ValueKind.String => value.AsString(),
            ValueKind.List => ScriptValue.List(value.Items, FromPlain),
            ValueKind.Object when value["z"].IsAbsent => new Vec2(value["x"].AsDouble(), value["y"].AsDouble()),
            ValueKind.Object => new Vec3(value["x"].AsDouble(), value["y"].AsDouble(), value["z"].AsDouble()),
            _ => ScriptValue.Null,
        };

        private BoundProperty PropertyNamed(string name) => Machine.Options.Natives.FindProperty(name)!;

        private ScriptValue Checked(string property, ScriptValue value) =>
            Marshaller.ToGame(Machine.Marshaller.FromGame(value, Machine.Library.Properties[property], property));

        private JsonValue ReadProperty(string name)
        {
            try
            {
                return ToPlain(Checked(name, PropertyNamed(name).Getter(entity)));
            }
            catch (Exception)
            {
                // The game need not give every entity every property.
                return JsonValue.Absent;
            }
        }

        /// <summary>A game may name an entity that it will spawn later, but from a tool that is a slip.</summary>
        private void CheckIds(JsonValue value, ScriptType type)
        {
            if (type.Item != null) foreach (JsonValue item in value.Items) CheckIds(item, type.Item);
            if (type != ScriptType.Entity || value.Kind != ValueKind.String || value.AsString().Length == 0) return;
            if (!Machine.Population.ById.Contains(value.AsString()))
            {
                throw new ArgumentException($"no entity has the id {value}");
            }
        }

        private void EnterState(string name)
        {
            CheckRunning();
            using Machine.GameCall call = Machine.EnterFromGame();
            Machine.States.Change(entity, entity.Program.FindState(name)!, isForced: true);
        }

        private void CheckRunning()
        {
            if (entity.IsFinished) throw new InvalidOperationException($"{entity.Id} is finished");
            CheckNotStopped();
        }

        private void CheckNotStopped()
        {
            if (entity.Error == null) return;
            throw new InvalidOperationException($"{entity.Id} is stopped: {entity.Error.Message}");
        }
    }
}
