// `GameObjects` holds what tools can see of a game, makes their edits and calls, and keeps the history of the edits.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Gamebake.Scripts;

namespace Gamebake.Live
{
    internal sealed class GameObjects
    {
        private readonly Content content;
        private readonly Dictionary<string, LiveObject> exposed = new();
        private readonly Stack<List<Edit>> undone = new(), done = new();
        private (Manifest Manifest, Library[] Libraries, ObjectTypes Types)? cached;

        public GameObjects(Content content) => this.content = content;

        /// <summary>The same object until the build or a world's scripts change.</summary>
        public ObjectTypes Types
        {
            get
            {
                Library[] libraries = content.Worlds.Select(world => world.Machine.Library).ToArray();
                if (cached?.Manifest != content.Build.Manifest || !cached.Value.Libraries.SequenceEqual(libraries))
                {
                    cached = (content.Build.Manifest, libraries, new ObjectTypes(content.Build, libraries));
                }
                return cached.Value.Types;
            }
        }

        public IDisposable Expose(string type, string key, LiveObject target)
        {
            string id = $"{content.Build.TypeNamed(type).Root.Name}:{Nfc.Normalize(key)}";
            exposed[id] = target;
            return new Exposure(exposed, id, target);
        }

        /// <summary>
        /// Returns every object by its id. An id that is taken gets the number of the entity's world.
        /// </summary>
        public Dictionary<string, LiveObject> All()
        {
            var all = new Dictionary<string, LiveObject>(exposed);
            int number = 0;
            foreach (World world in content.Worlds)
            {
                number++;
                foreach (Entity entity in world.Machine.Population.ById.Values)
                {
                    string id = $"{ObjectTypes.NameOf(entity.Program)}:{entity.Program.Quest?.Name ?? entity.Id}";
                    all[all.ContainsKey(id) ? $"{id} ({number})" : id] = new ExposedEntity(entity);
                }
                if (world.Machine.Library.Quests.Count > 0) all[ExposedStory.Id] = new ExposedStory(world);
            }
            return all;
        }

        /// <summary>Makes edits, or else calls, and returns the result of the last call.</summary>
        public JsonValue Apply(List<Edit> edits)
        {
            if (edits.Exists(edit => edit.IsCall))
            {
                // No method is called unless the arguments of all of them fit.
                Dictionary<string, LiveObject> all = All();
                return edits.ConvertAll(edit => PrepareCall(edit, all)).ConvertAll(call => call()).Last();
            }
            done.Push(Write(edits));
            undone.Clear();
            return JsonValue.Absent;
        }

        public JsonValue Undo() => Reverse(done, undone, "undo");

        public JsonValue Redo() => Reverse(undone, done, "redo");

        private static JsonValue Fitted(JsonValue value, ContentType type) =>
            value.IsAbsent ? value : new Converter().Convert(value, null, type);

        /// <summary>
        /// An edit that fails, as when its object is gone, is dropped, so earlier ones can be undone.
        /// </summary>
        private JsonValue Reverse(Stack<List<Edit>> from, Stack<List<Edit>> to, string verb)
        {
            if (from.Count == 0) throw new InvalidOperationException("there is nothing to " + verb);
            to.Push(Write(from.Pop()));
            return JsonValue.Absent;
        }

        /// <summary>Makes all of the edits or none, and returns those that undo them.</summary>
        private List<Edit> Write(List<Edit> edits)
        {
            Dictionary<string, LiveObject> all = All();
            var reverse = new List<Edit>();
            try
            {
                foreach (Edit edit in edits) reverse.Insert(0, Write(edit, all));
                return reverse;
            }
            catch
            {
                foreach (Edit edit in reverse)
                {
                    all[edit.Id].Write(edit.Path, edit.Path.With(all[edit.Id].Read(), edit.Value));
                }
                throw;
            }
        }

        private Edit Write(Edit edit, Dictionary<string, LiveObject> all)
        {
            var (target, wholeType) = Find(edit.Id, all);
            JsonValue whole = target.Read();
            var (path, value) = edit.AssignmentIn(whole);
            ContentType type = Edit.WritableTypeAt(wholeType, whole, path);
            if (Edit.IsMethod(type)) throw new ArgumentException($"{path} is a method; call it");
            JsonValue before = path.ValueIn(whole);
            if (!edit.RearrangesList) Edit.RefuseReadOnly(type, before, value, path);
            target.Write(path, path.With(whole, Fitted(value, type)));
            return new Edit(edit.Id, path, before);
        }

        private Func<JsonValue> PrepareCall(Edit edit, Dictionary<string, LiveObject> all)
        {
            if (!edit.IsCall)
            {
                throw new ArgumentException("a call cannot be sent with an edit, since it cannot be undone");
            }
            var (target, wholeType) = Find(edit.Id, all);
            // The story's type is untyped data, so it checks its calls itself.
            if (target is ExposedStory) return target.PrepareCall(edit.Path, edit.Value);
            ContentType type = Edit.WritableTypeAt(wholeType, target.Read(), edit.Path);
            if (!Edit.IsMethod(type)) throw new ArgumentException($"{edit.Path} is no method");
            JsonValue arguments =
                edit.Value.Kind is ValueKind.Absent or ValueKind.Null ? JsonValue.NewObject() : edit.Value;
            return target.PrepareCall(edit.Path, Fitted(arguments, type));
        }

        private (LiveObject, ContentType) Find(string id, Dictionary<string, LiveObject> all) =>
            all.TryGetValue(id, out LiveObject? target) && Types.TypeOf(id) is ContentType type
                ? (target, type)
                : throw new ArgumentException("the game has no " + id);

        private sealed class Exposure : IDisposable
        {
            private readonly Dictionary<string, LiveObject> exposed;
            private readonly string id;
            private readonly LiveObject target;

            public Exposure(Dictionary<string, LiveObject> exposed, string id, LiveObject target) =>
                (this.exposed, this.id, this.target) = (exposed, id, target);

            public void Dispose()
            {
                if (exposed.GetValueOrDefault(id) == target) exposed.Remove(id);
            }
        }
    }
}
