// The `Adapter` compares a build's types with those that a game was compiled against. It refuses differences that would
// break the game, and otherwise copies the build's types under the game's names and indexes, so reading costs no more.
// In its methods, `own` is from the build and `known` is from the game.
#nullable enable
using System;
using System.Collections.Generic;

namespace Gamebake
{
    internal sealed partial class Adapter
    {
        /// <summary>A path in a message stops growing here, which only a damaged model makes it do.</summary>
        private const int MaxPathLength = 1000;

        private readonly Dictionary<Definition, Dictionary<Definition, Definition>> copies = new();
        /// <summary>The copies that are still to be adapted. A queue keeps deep types off the stack.</summary>
        private readonly Queue<Action> unfinished = new();
        private readonly List<string> mismatches = new();
        private readonly bool allowsUnknown;
        private bool isBroken;
        /// <summary>A trial starts no trials, since those of a recursive type would never end.</summary>
        private bool isTrial;

        private Adapter(bool allowsUnknown) => this.allowsUnknown = allowsUnknown;

        public static RootType[] Adapt(RootType[] built, TypeModel expected, bool allowsUnknown)
        {
            var adapter = new Adapter(allowsUnknown);
            foreach (RootType known in expected.Types)
            {
                if (!Array.Exists(built, own => own.Name == known.Name)) adapter.Report(known.Name, "is gone");
            }
            RootType[] types = Array.ConvertAll(built, own =>
                expected.Find(own.Name) is RootType known && !own.IsBytecode
                    ? new RootType(own.Name, adapter.CopyOf(own.Entry, known.Entry, own.Name), false)
                    : own);
            adapter.Finish();
            if (adapter.mismatches.Count == 0) return types;
            string advice = "compile the game against this build's generated code"
                + (adapter.isBroken ? "" : ", or load with AllowUnknownMembers");
            string message =
                $"the content does not fit this game: {string.Join("; ", adapter.mismatches)}. To mend it, {advice}";
            throw new ContentException(ContentErrorCode.Mismatch, message);
        }

        private static string Describe(ContentType type) => type.Storage switch
        {
            Storage.List => (type.IsPackedVector ? "a packed list of " : "a list of ") + Describe(type.Element!),
            Storage.Any => "any value",
            _ => TypeModel.NameOf(type.Storage),
        };

        private static string Inside(string path, string field) =>
            path.Length < MaxPathLength ? path + "." + field : path;

        private static string? IdUnder(VersionedName item, string name) => name == item.Name ? item.OwnId : item.Id;

        /// <summary>Returns, for each later item, the index of the earlier item that it was, or -1.</summary>
        private static int[] Invert(int[] successors, int count)
        {
            var predecessors = new int[count];
            for (int i = 0; i < count; i++) predecessors[i] = -1;
            for (int i = 0; i < successors.Length; i++)
            {
                if (successors[i] >= 0) predecessors[successors[i]] = i;
            }
            return predecessors;
        }

        private void Finish()
        {
            while (unfinished.Count > 0) unfinished.Dequeue()();
        }

        private void Report(string path, string what, bool isOnlyUnknown = false)
        {
            if (isOnlyUnknown && allowsUnknown) return;
            isBroken |= !isOnlyUnknown;
            mismatches.Add(path + " " + what);
        }

        private Definition CopyOf(Definition own, Definition known, string path)
        {
            if (!copies.TryGetValue(own, out var byKnown))
            {
                copies[own] = byKnown = new Dictionary<Definition, Definition>();
            }
            if (byKnown.TryGetValue(known, out Definition? existing)) return existing;
            Definition copy = byKnown[known] = own.Copy();
            unfinished.Enqueue(() =>
            {
                if (own.Kind == Storage.Enum) AdaptEnum(copy, known, path);
                else if (own.Kind == Storage.Object) AdaptObject(copy, known, path);
                else if (own.Kind == Storage.Union) AdaptUnion(copy, known, path);
                else AdaptItems(copy, known, path);
            });
            return copy;
        }

        private ContentType CopyOf(ContentType own, ContentType known, string path)
        {
            ContentType copy = own.Copy();
            if (own.Storage != known.Storage || own.IsPackedVector != known.IsPackedVector
                || own.Element?.Storage != known.Element?.Storage)
            {
                // A game that accepts any value here also accepts one of the new type.
                if (known.Storage != Storage.Any) Report(path, $"was {Describe(known)}, and is now {Describe(own)}");
            }
            else if (own.Element != null) copy.Element = CopyOf(own.Element, known.Element!, path);
            else if (own.Definition != null && own.Storage != Storage.Any)
            {
                copy.Definition = CopyOf(own.Definition, known.Definition!, path);
            }
            return copy;
        }

        private void AdaptEnum(Definition own, Definition known, string path)
        {
            int[] successors = Renames.Successors(known.Members, own.Members);
            int[] olds = Invert(successors, own.Members.Length);
            for (int i = 0; i < successors.Length; i++)
            {
                if (successors[i] < 0) Report(path, "has lost the member " + JsonWriter.Quote(known.Members[i].Name));
            }
            var members = new EnumMember[olds.Length];
            for (int i = 0; i < members.Length; i++)
            {
                EnumMember member = own.Members[i];
                string name = olds[i] < 0 ? member.Name : known.Members[olds[i]].Name;
                // A new member is never allowed under a known name, since the game would take it for the old one.
                if (olds[i] < 0)
                {
                    bool isNewName = !Array.Exists(known.Members, each => each.Name == name);
                    Report(path, "has a new member, " + JsonWriter.Quote(name), isNewName);
                }
                members[i] = new EnumMember(name, IdUnder(member, name), member.Was, member.Number, olds[i]);
                members[i].KnownNumber = olds[i] < 0 ? -1 : known.Members[olds[i]].Number;
            }
            own.Members = members;
        }

        private void AdaptObject(Definition own, Definition known, string path)
        {
            int[] successors = Renames.Successors(known.Fields, own.Fields);
            int[] olds = Invert(successors, own.Fields.Length);
            for (int i = 0; i < successors.Length; i++)
            {
                if (successors[i] < 0) Report(Inside(path, known.Fields[i].Name), "is gone");
            }
            List<ContentField> fields = new(), formerEntries = new();
            own.Parts = new ContentType[successors.Length];
            for (int i = 0; i < olds.Length; i++)
            {
                ContentField field = own.Fields[i];
                if (olds[i] >= 0)
                {
                    ContentField old = known.Fields[olds[i]];
                    string inner = Inside(path, field.Name);
                    if (old.IsAlways && !field.IsAlways) Report(inner, "was always there, and may now be absent");
                    ContentType type = own.Parts[olds[i]] = CopyOf(field.Type, old.Type, inner);
                    string? id = IdUnder(field, old.Name);
                    fields.Add(new ContentField(old.Name, id, field.Was, type, field.IsAlways, field.IsLoose));
                }
                else if (known.FieldNamed(field.Name) == null)
                {
                    // The game will save values without a new field, so only a default makes every value have it.
                    bool isAlways = field.IsAlways && !field.Type.Annotations["default"].IsAbsent;
                    ContentType? asEntry = AsEntry(field.Type, known);
                    ContentType type = asEntry ?? field.Type.Copy();
                    fields.Add(new ContentField(field.Name, field.OwnId, field.Was, type, isAlways, field.IsLoose));
                    if (asEntry != null && !field.IsLoose) formerEntries.Add(fields[^1]);
                }
            }
            own.Fields = fields.ToArray();
            own.FormerEntries = formerEntries.ToArray();
            if (known.IsMap && own.Rest == null) Report(path, "is no longer a map");
            else if (known.IsMap && known.Rest != null) own.Rest = CopyOf(own.Rest!, known.Rest, path);
        }

        /// <summary>
        /// Adapts a new field to the members of a map that the game knows, or returns null if it does not fit.
        /// </summary>
        private ContentType? AsEntry(ContentType own, Definition known)
        {
            if (isTrial || !known.IsMap || known.Entry?.Parts[0] is not ContentType member) return null;
            var trial = new Adapter(allowsUnknown) { isTrial = true };
            trial.CopyOf(own, member, "");
            trial.Finish();
            return trial.mismatches.Count == 0 ? CopyOf(own, member, "") : null;
        }

        /// <summary>Adapts a tuple, or an entry, which is like a tuple of one item.</summary>
        private void AdaptItems(Definition own, Definition known, string path)
        {
            if (own.Parts.Length < known.Parts.Length || own.Least < known.Least) Report(path, "has fewer items");
            else if (known.Rest != null && own.Parts.Length > known.Parts.Length) Report(path, "has other items");
            own.Parts = (ContentType[])own.Parts.Clone();
            for (int i = 0; i < own.Parts.Length && i < known.Parts.Length; i++)
            {
                own.Parts[i] = CopyOf(own.Parts[i], known.Parts[i], path);
            }
            if (own.Rest != null && known.Rest != null) own.Rest = CopyOf(own.Rest, known.Rest, path);
        }
    }
}
