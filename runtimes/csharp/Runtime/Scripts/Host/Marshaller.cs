// Converts values between scripts and the game. Values from the game are checked against the script's types, and the
// game gets its own copy of each list, so that neither side can change the other's.
#nullable enable
using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Gamebake.Scripts
{
    internal sealed class Marshaller
    {
        private readonly Machine machine;

        public Marshaller(Machine machine) => this.machine = machine;

        public static ScriptValue ToGame(Boxed value) => value.Reference switch
        {
            _ when value.IsMissing => ScriptValue.Null,
            _ when value.IsNoResult => default,
            Vector vector => new ScriptValue(value.Type, vector.X, vector.Y, vector.Z),
            ScriptList list => new ScriptValue(list.ConvertAll(ToGame)),
            _ => new ScriptValue(value.Reference, value.Number),
        };

        /// <summary>Returns a register's value for the game, with no boxed vector on the way.</summary>
        [MethodImpl(Jit.Inline)]
        public static ScriptValue Read(Registers from, int register, ScriptType type) => type.Width switch
        {
            0 => ToGame(from.Read(register, type)),
            1 => new ScriptValue(type, from.Number(register)),
            2 => new ScriptValue(type, from.Number(register), from.Number(register + 1)),
            _ => new ScriptValue(type, from.Number(register), from.Number(register + 1), from.Number(register + 2)),
        };

        /// <summary>Stores the game's value in a register, with no boxed vector on the way.</summary>
        public void Write(
            Registers to, int register, ScriptType type, in ScriptValue given, string what, string? owner = null)
        {
            if (type.Width == 0 || given.Reference != type)
            {
                to.Write(register, type, FromGame(given, type, what, owner));
                return;
            }

            to.SetNumber(register, given.X);
            if (type.Width > 1) to.SetNumber(register + 1, given.Y);
            if (type.Width > 2) to.SetNumber(register + 2, given.Z);
        }

        /// <summary>Converts a value from the game. The last two arguments name it, if it does not fit.</summary>
        public Boxed FromGame(in ScriptValue given, ScriptType type, string what, string? owner = null)
        {
            if (type.Item != null && given.Reference is ScriptValue[] items)
            {
                return ListFromGame(items, type.Item, NameOf(what, owner));
            }

            return Convert(given, type) ?? throw new ArgumentException(
                $"{NameOf(what, owner)} must be {type.WithArticle}, not {given.Description}");
        }

        private static string NameOf(string what, string? owner) => owner is null ? what : $"{owner}'s {what}";

        /// <summary>Content writes a vector as a list of numbers, or as an object with x, y and z.</summary>
        private static Boxed? VectorFrom(in ScriptValue given, ScriptType type)
        {
            if (given.Reference == type) return new Boxed(new Vector(type.Width, given.X, given.Y, given.Z));
            ScriptValue[]? parts = given.Reference is ContentValue members
                ? new ScriptValue[] { members["x"], members["y"], members["z"] }.Take(type.Width).ToArray()
                : given.Reference as ScriptValue[];
            if (parts?.Length != type.Width || parts.Any(part => part.Kind != ScriptValueKind.Number)) return null;
            return new Boxed(new Vector(type.Width, parts[0].X, parts[1].X, parts[type.Width - 1].X));
        }

        private Boxed ListFromGame(ScriptValue[] items, ScriptType itemType, string what)
        {
            string itemName = $"an item of {what}";
            var list = new ScriptList(items.Select(item => FromGame(item, itemType, itemName)));
            machine.Meter.CheckListSize(list.Size);
            return new Boxed(list);
        }

        private Boxed? Convert(in ScriptValue given, ScriptType type)
        {
            object? held = given.Reference;
            switch (type.Kind)
            {
                case ScriptTypeKind.Number when held == type: return new Boxed(given.X);
                case ScriptTypeKind.Bool when held == type: return new Boxed(given.X != 0);
                case ScriptTypeKind.String when held is string: return new Boxed(machine.Meter.TextOf(new Boxed(held)));
                case ScriptTypeKind.Vec2 or ScriptTypeKind.Vec3: return VectorFrom(given, type);
                case ScriptTypeKind.Entity or ScriptTypeKind.Content when given.IsNone || given.IsNull || held is "":
                    return default(Boxed);
                case ScriptTypeKind.Entity when held is string id:
                    return new Boxed(machine.Population.GetOrReserve(id));
                case ScriptTypeKind.Entity when held is Entity entity && entity.Machine == machine:
                    return new Boxed(entity);
                case ScriptTypeKind.Content when AssetFrom(given, type.ContentPath[0]) is ContentObject asset:
                    return new Boxed(asset);
                default: return null;
            }
        }

        private ContentObject? AssetFrom(in ScriptValue given, string type)
        {
            Assets assets = machine.Library.Assets;
            return given.Reference switch
            {
                string key => assets.Get(type, key),
                ContentObject asset when asset.Type == type && asset.Path.Length == 0 => assets.Get(type, asset.Key),
                ContentValue value => assets.WithValue(type, value),
                _ => given.Kind == ScriptValueKind.Number ? assets.Get(type, NumberText.Format(given.X)) : null,
            };
        }
    }
}
