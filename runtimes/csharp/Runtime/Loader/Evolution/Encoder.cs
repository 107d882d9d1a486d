// The `Encoder` writes a value that the `Converter` has made to fit its type as a FlatBuffer. It writes front to back:
// a vtable, its table, and then the table's children, so every offset points forward and nothing has to be moved.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Member = System.Collections.Generic.KeyValuePair<string, Gamebake.JsonValue>;

namespace Gamebake
{
    internal sealed class Encoder
    {
        private static readonly ContentType Key = new ContentType(Storage.String);
        private static readonly ContentType Index = new ContentType(Storage.UInt32);

        private readonly Converter converter = new();
        private readonly ValuePath path = new();
        private byte[] bytes = new byte[256];
        private int end = 4;
        private int depth;

        /// <summary>
        /// Returns a FlatBuffer whose root is an entry with an empty key. Its size is a multiple of 8.
        /// </summary>
        public static byte[] Encode(Definition entry, JsonValue value)
        {
            var encoder = new Encoder();
            encoder.Put(0, 4, encoder.AppendEntry(entry, "", value));
            Array.Resize(ref encoder.bytes, (encoder.end + 7) & ~7);
            return encoder.bytes;
        }

        /// <summary>Adds a slot to a table, or the slots that record its nulls.</summary>
        private static List<Cell> With(
            List<Cell> cells, ContentType type, JsonValue value, string? name = null, int index = -1)
        {
            if (value.Kind == ValueKind.Null && type.IsNullable)
            {
                return With(cells, new ContentType(Storage.Boolean, type.NullSlot), true);
            }
            cells.Add(new Cell(type, value, name, index));
            if (type.Element?.IsNullable != true) return cells;
            JsonValue nulls = JsonValue.NewList(
                Enumerable.Range(0, value.Items.Count)
                    .Where(i => value[i].Kind == ValueKind.Null)
                    .Select(i => (JsonValue)i));
            if (nulls.Items.Count > 0)
            {
                cells.Add(new Cell(new ContentType(Storage.List, type.Element.NullSlot) { Element = Index }, nulls));
            }
            return cells;
        }

        private static List<Cell> CellsOfTuple(Definition tuple, JsonValue value)
        {
            var cells = new List<Cell>();
            int leading = tuple.Parts.Length;
            for (int i = 0; i < leading && i < value.Items.Count; i++) With(cells, tuple.Parts[i], value[i], index: i);
            bool hasRest = tuple.Rest != null && (leading == 0 || value.Items.Count > leading);
            return hasRest ? With(cells, tuple.Rest!, JsonValue.NewList(value.Items.Skip(leading))) : cells;
        }

        private static Storage StorageInAny(JsonValue value) => value.Kind switch
        {
            ValueKind.Boolean => Storage.Boolean,
            ValueKind.String => Storage.String,
            ValueKind.List => Storage.List,
            ValueKind.Object => Storage.Map,
            _ when value.IsBigInteger && value.TryGetWhole(out decimal whole) =>
                whole > long.MaxValue ? Storage.UInt64 : Storage.Int64,
            _ => Storage.Number,
        };

        private List<Cell> CellsOf(ContentType type, JsonValue value)
        {
            Definition definition = type.Definition!;
            if (type.Storage == Storage.Tuple) return CellsOfTuple(definition, value);
            if (type.Storage == Storage.Object && value.Kind == ValueKind.Object)
            {
                return CellsOfObject(definition, value);
            }
            if (type.Storage == Storage.Any && value.Kind == ValueKind.Null) return new List<Cell>();
            if (value.IsAbsent) throw path.Misfit("a value that JSON can hold");
            ContentType? chosen = type.Storage == Storage.Union ? type.ChoiceFor(value) : null;
            if (type.Storage == Storage.Any)
            {
                chosen = Array.Find(definition.Parts, part => part.Storage == StorageInAny(value));
            }
            chosen ??= definition.Other ?? throw path.Misfit("a member of " + definition.Name);
            return With(new List<Cell>(), chosen, value);
        }

        /// <summary>If one loose field's value does not fit its type, all loose fields are stored as entries.</summary>
        private List<Cell> CellsOfObject(Definition type, JsonValue value)
        {
            bool looseFieldsFit = type.Fields.All(
                field => !field.IsLoose || value[field.Name].IsAbsent || Fits(value[field.Name], field.Type));
            var cells = new List<Cell>();
            JsonValue others = JsonValue.NewObject();
            foreach (var (name, member) in JsonWriter.InScriptOrder(value))
            {
                if (type.FieldNamed(name) is { } field && (looseFieldsFit || !field.IsLoose))
                {
                    With(cells, field.Type, member, name);
                }
                else others.Set(name, member);
            }
            return others.Members.Count == 0
                ? cells
                : With(cells, type.Rest ?? throw path.Misfit("only declared fields"), others);
        }

        private bool Fits(JsonValue value, ContentType type) => converter.TryConvert(value, null, type) != null;

        private int AppendEntry(Definition entry, string key, JsonValue value)
        {
            bool isTyped = entry.Other == null || (entry.Patterns!.Match(key) ?? Fits(value, entry.Parts[0]));
            return AppendTable(
                With(new List<Cell> { new Cell(Key, key) }, isTyped ? entry.Parts[0] : entry.Other!, value));
        }

        private int AppendTable(List<Cell> cells)
        {
            if (++depth > TypeModel.MaxTableDepth) throw path.Misfit("less nesting, and no value that holds itself");
            // The widest slots go first, so that aligning the first aligns them all.
            cells.Sort((a, b) => a.Type.Size != b.Type.Size ? b.Type.Size - a.Type.Size : a.Type.Slot - b.Type.Slot);
            int vtableSize = 6 + 2 * cells.Select(cell => cell.Type.Slot).DefaultIfEmpty(-1).Max();
            int tableSize = 4 + cells.Sum(cell => cell.Type.Size);
            if (tableSize > ushort.MaxValue) throw path.Misfit("an object with fewer fields");
            int vtable = Reserve(vtableSize, 2), table = Reserve(tableSize, cells.Count > 0 ? cells[0].Type.Size : 4);
            Put(vtable, 4, vtableSize | (tableSize << 16));
            Put(table, 4, table - vtable);
            int at = table + 4, pathDepth = path.Depth;
            foreach (Cell cell in cells)
            {
                Put(vtable + 4 + 2 * cell.Type.Slot, 2, at - table);
                if (cell.Name != null) path.Enter(cell.Name);
                else if (cell.Index >= 0) path.Enter(cell.Index);
                Write(at, cell.Type, cell.Value);
                path.ReturnTo(pathDepth);
                at += cell.Type.Size;
            }
            depth--;
            return table;
        }

        /// <summary>Stores a scalar at a position, or else appends the value and stores the offset to it.</summary>
        private void Write(int at, ContentType type, JsonValue value)
        {
            if (type.Storage < Storage.String) Put(at, type.Size, BitsOf(type, value));
            else if (type.Storage == Storage.String) Put(at, 4, AppendString(value.AsString()) - at);
            else if (type.Element != null) Put(at, 4, AppendVector(type.Element, value) - at);
            else Put(at, 4, AppendTable(CellsOf(type, value)) - at);
        }

        private long BitsOf(ContentType type, JsonValue value) => type.Storage switch
        {
            Storage.Boolean => value.AsBoolean() ? 1 : 0,
            Storage.UInt64 => unchecked((long)value.AsUInt64()),
            Storage.Float => BitConverter.SingleToInt32Bits((float)value.AsDouble()),
            Storage.Number when double.IsFinite(value.AsDouble()) => BitConverter.DoubleToInt64Bits(value.AsDouble()),
            Storage.Number => throw path.Misfit("a finite number"),
            Storage.Enum => Array.Find(type.Definition!.Members, member => member.Name == value.AsString())?.Number
                ?? throw path.Misfit("a member of " + type.Name),
            _ => value.AsInt64(),
        };

        private int AppendString(string text)
        {
            if (!Names.IsWellFormed(text)) throw path.Misfit("text without half a surrogate pair");
            int size = FlatBuffer.StrictUtf8.GetByteCount(text), at = Reserve(size + 5L, 4);
            Put(at, 4, FlatBuffer.StrictUtf8.GetBytes(text, 0, text.Length, bytes, at + 4));
            return at;
        }

        private int AppendVector(ContentType item, JsonValue value)
        {
            Member[]? members = item.Storage == Storage.Entry ? JsonWriter.InScriptOrder(value).ToArray() : null;
            int count = members?.Length ?? value.Items.Count, vector = Reserve(4 + (long)count * item.Size, item.Size);
            Put(vector, 4, count);
            for (int i = 0, at = vector + 4; i < count; i++, at += item.Size)
            {
                if (members == null) path.Enter(i);
                else path.Enter(members[i].Key);
                if (members != null) Put(at, 4, AppendEntry(item.Definition!, members[i].Key, members[i].Value) - at);
                else if (value[i].Kind != ValueKind.Null || !item.IsNullable) Write(at, item, value[i]);
                // A vector has no holes, so a null item is stored as zero, as empty text or as an empty table.
                else if (item.Storage == Storage.String) Write(at, item, "");
                else if (item.Storage > Storage.String) Put(at, 4, AppendTable(new List<Cell>()) - at);
                path.Leave();
            }
            return vector;
        }

        /// <summary>Returns the position of zeroed bytes. What follows their first four is aligned as asked.</summary>
        private int Reserve(long size, int alignment)
        {
            int at = ((end + 3) & ~3) | (alignment == 8 ? 4 : 0);
            if (at + size > 1 << 30) throw path.Misfit("a value that bakes to less than 1 GiB");
            end = (int)(at + size);
            if (end > bytes.Length) Array.Resize(ref bytes, Math.Max(end, 2 * bytes.Length));
            return at;
        }

        private void Put(int at, int size, long bits)
        {
            for (int i = 0; i < size; i++) bytes[at + i] = unchecked((byte)(bits >> (8 * i)));
        }

        /// <summary>The value of one slot, and the step that leads to it.</summary>
        private sealed class Cell
        {
            public Cell(ContentType type, JsonValue value, string? name = null, int index = -1) =>
                (Type, Value, Name, Index) = (type, value, name, index);

            public ContentType Type { get; }
            public JsonValue Value { get; }
            public string? Name { get; }
            public int Index { get; }
        }
    }
}
