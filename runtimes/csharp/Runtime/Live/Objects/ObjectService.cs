// An `ObjectService` answers the `objects.*` messages of one connection.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Live
{
    internal sealed class ObjectService
    {
        /// <summary>
        /// A game does not report changes to its objects, so tools are told this often to read again.
        /// </summary>
        private const double ChangeSeconds = 0.2;

        private readonly GameObjects objects;
        private JsonValue? sentModel;
        private string[]? sentIds;
        private bool isWatched;
        private double sinceChange;

        public ObjectService(GameObjects objects) => this.objects = objects;

        public bool IsChangeDue(double seconds)
        {
            if (!isWatched || (sinceChange += seconds) < ChangeSeconds) return false;
            sinceChange = 0;
            return true;
        }

        public JsonValue Serve(string method, JsonValue value) => method switch
        {
            "objects.index" => Index(),
            "objects.read" => Read(value),
            "objects.apply" => ResultOf(() => objects.Apply(value.Items.Select(each => new Edit(each)).ToList())),
            "objects.undo" => ResultOf(objects.Undo),
            "objects.redo" => ResultOf(objects.Redo),
            "objects.listen" => Listen(value.IsTrue),
            _ => throw new ArgumentException("there is no such method"),
        };

        private static JsonValue ResultOf(Func<JsonValue> work)
        {
            try
            {
                return JsonValue.NewObject().Set("ok", true).Set("result", work());
            }
            catch (Exception cause)
            {
                // The game's own setters and methods run here, and may refuse with any exception.
                return JsonValue.NewObject().Set("ok", false).Set("reason", cause.Message);
            }
        }

        private JsonValue Listen(bool isWanted)
        {
            isWatched = isWanted;
            return JsonValue.Absent;
        }

        /// <summary>The index is asked for after every change and its model is large, so only news is sent.</summary>
        private JsonValue Index()
        {
            JsonValue index = JsonValue.NewObject(), model = objects.Types.Model;
            string[] ids = objects.All().Keys.ToArray();
            if (model != sentModel) index["model"] = model;
            if (sentIds?.SequenceEqual(ids) != true) index["ids"] = JsonValue.NewList(ids.Select(id => (JsonValue)id));
            if (sentIds == null) index["isReadOnly"] = false;
            (sentModel, sentIds) = (model, ids);
            return index;
        }

        private JsonValue Read(JsonValue ids)
        {
            Dictionary<string, LiveObject> all = objects.All();
            ObjectTypes types = objects.Types;
            return JsonValue.NewList(ids.Items.Select(each => each.AsString()).Select(id =>
            {
                if (!all.TryGetValue(id, out LiveObject? target) || types.TypeOf(id) == null) return JsonValue.Null;
                JsonValue state =
                    JsonValue.NewObject().Set("value", target.Read()).Set("origins", JsonValue.NewObject());
                return target.IsReadOnly ? state.Set("isReadOnly", true) : state;
            }));
        }
    }
}
