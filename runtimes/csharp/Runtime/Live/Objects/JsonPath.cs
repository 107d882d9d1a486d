// A `JsonPath` leads to a part of plain data. A step is a name or an index, and a tool may give an index as text.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Gamebake.Live
{
    internal sealed class JsonPath
    {
        private readonly JsonValue[] steps;

        public JsonPath(IEnumerable<JsonValue> steps)
        {
            this.steps = steps.ToArray();
            JsonValue.CheckDepth(Length);
        }

        public int Length => steps.Length;

        public JsonPath Parent => Take(Length - 1);

        public string this[int index] => steps[index].ScalarText();

        /// <summary>Returns the index that a step names, or -1.</summary>
        public static int IndexOf(string step) =>
            int.TryParse(step, NumberStyles.None, CultureInfo.InvariantCulture, out int index) ? index : -1;

        public static JsonValue ChildOf(JsonValue value, string step) => value.Kind == ValueKind.List
            ? value.Items.ElementAtOrDefault(IndexOf(step)) ?? JsonValue.Absent
            : value[step];

        public JsonPath Take(int count) => new JsonPath(steps.Take(count));

        public JsonPath Append(string name) => new JsonPath(steps.Append(name));

        public JsonValue ValueIn(JsonValue whole) =>
            steps.Aggregate(whole, (value, step) => ChildOf(value, step.ScalarText()));

        /// <summary>
        /// Returns a copy that has a value here, or lacks it if it is absent. Missing objects are made.
        /// </summary>
        public JsonValue With(JsonValue whole, JsonValue value) => With(whole, value, 0);

        public override string ToString() => string.Concat(steps.Select((step, i) =>
            step.Kind == ValueKind.Number ? $"[{this[i]}]" : i > 0 ? "." + this[i] : this[i]));

        private JsonValue With(JsonValue outer, JsonValue value, int depth)
        {
            if (depth == Length) return value;
            JsonValue.CheckDepth(depth);
            string step = this[depth];
            JsonValue old = ChildOf(outer, step), inner = With(old, value, depth + 1);
            if (outer.Kind == ValueKind.List)
            {
                if (old.IsAbsent) throw new ArgumentException($"the list has no item {step}");
                return JsonValue.NewList(outer.Items.Select((item, i) => i == IndexOf(step) ? inner : item));
            }
            JsonValue copy = JsonValue.NewObject();
            if (outer.Kind == ValueKind.Object) foreach (var (name, member) in outer.Members) copy.Set(name, member);
            return copy.Set(step, inner);
        }
    }
}
