// This part of the `Adapter` pairs the members of unions, whose tags may have been renamed.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    internal sealed partial class Adapter
    {
        private static string Label(ContentType choice) =>
            choice.Tags?.Count > 0 ? choice.Tags[0].ToString() : TypeModel.NameOf(choice.ChosenBy);

        private static bool Overlap(IReadOnlyList<JsonValue>? tags, IReadOnlyList<JsonValue>? others) =>
            tags != null && others != null && tags.Any(tag => others.Any(tag.IsSameScalar));

        /// <summary>
        /// Returns the members of the enum that is the type of a choice's tag, or none if it is no enum.
        /// </summary>
        private static EnumMember[] TagMembers(ContentType choice, string? tag) =>
            (tag == null ? null : choice.Definition?.FieldNamed(tag)?.Type.Definition?.Members)
                ?? Array.Empty<EnumMember>();

        /// <summary>
        /// Returns a choice's tags under the game's names. A new tag that reuses a known name becomes empty.
        /// </summary>
        private static JsonValue[]? TagsAsKnown(ContentType own, string? ownTag, ContentType known, string? knownTag)
        {
            EnumMember[] now = TagMembers(own, ownTag), before = TagMembers(known, knownTag);
            int[] successors = Renames.Successors(before, now);
            return own.Tags?.Select(tag =>
            {
                int old = Array.FindIndex(successors, index => index >= 0 && tag.IsSameScalar(now[index].Name));
                return old >= 0 ? before[old].Name : now.Length > 0 && Overlap(known.Tags, new[] { tag }) ? "" : tag;
            }).ToArray();
        }

        private void AdaptUnion(Definition own, Definition known, string path)
        {
            var left = new List<ContentType>(known.Parts);
            string? tag = own.Tag;
            own.Parts = Array.ConvertAll(own.Parts, choice =>
            {
                ContentType? old = left.Find(each => choice.Tags == null
                    ? each.Tags == null && each.ChosenBy == choice.ChosenBy
                    : Overlap(each.Tags, TagsAsKnown(choice, tag, each, known.Tag)));
                ContentType copy = old == null ? choice.Copy() : CopyOf(choice, old, path);
                copy.KnownIndex = old?.KnownIndex ?? -1;
                if (old == null)
                {
                    bool isNewTag = !Array.Exists(known.Parts, each => Overlap(each.Tags, choice.Tags));
                    Report(path, "has a new member, " + Label(choice), isNewTag);
                }
                else if (left.Remove(old) && choice.Tags != null) copy.Tags = TagsAsKnown(choice, tag, old, known.Tag);
                return copy;
            });
            foreach (ContentType choice in left) Report(path, "has lost the member " + Label(choice));
            if (Array.TrueForAll(own.Parts, choice => choice.Tags == null || choice.KnownIndex >= 0))
            {
                own.Tag = known.Tag;
            }
        }
    }
}
