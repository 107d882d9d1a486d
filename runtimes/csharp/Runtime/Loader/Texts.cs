// `Texts` is one language of a build: its rules, and its packs of translations for the loaded packages.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;

namespace Gamebake
{
    internal sealed class Texts
    {
        /// <summary>The type of the packs whose keys are the messages that the language leaves untranslated.</summary>
        public const string UntranslatedType = ":untranslated";

        /// <summary>
        /// An entry's value is a list of strings: a place, its translation, the next place, and so on.
        /// </summary>
        public static readonly Definition Entry = new Definition(Storage.Entry, "TextEntry")
        {
            Parts = new[] { new ContentType(Storage.List, 1) { Element = new ContentType(Storage.String) } },
        };

        private readonly Build build;
        private readonly Dictionary<string, PackSet> sets = new();
        private readonly Dictionary<string, Dictionary<string, string>> byScript = new();

        public Texts(Build build, LanguageListing? language)
        {
            this.build = build;
            Language = language;
            HasTranslations = language?.Packs.Count > 0;
        }

        /// <summary>The language, or null for the source language, whose text is in the assets' own packs.</summary>
        public readonly LanguageListing? Language;

        public readonly bool HasTranslations;

        public string Tag => (Language ?? build.Manifest.Languages[0]).Tag;

        public IEnumerable<PackSet> Sets => sets.Values;

        private LanguageRules SourceRules => build.Manifest.Languages[0].Rules;

        /// <summary>
        /// Returns the language of a tag, or else the nearest more general one. It returns null for the source
        /// language, which also serves any variant of itself.
        /// </summary>
        public static LanguageListing? Choose(Manifest manifest, string tag)
        {
            List<LanguageListing> all = manifest.Languages;
            string[] subtags = NormalTag(tag).Split('-');
            for (int count = subtags.Length; count > 0; count--)
            {
                string wanted = string.Join("-", subtags, 0, count);
                int found = all.FindIndex(each => NormalTag(each.Tag) == wanted);
                if (found >= 0) return found == 0 ? null : all[found];
            }
            if (NormalTag(all[0].Tag).Split('-')[0] == subtags[0]) return null;
            string tags = string.Join(", ", all.ConvertAll(each => each.Tag));
            string message = $"the build has no language {JsonWriter.Quote(tag)}; it has {tags}";
            throw new ContentException(ContentErrorCode.UnknownLanguage, message);
        }

        public List<PackRun> RunsOf(string package) =>
            HasTranslations ? PackRun.Of(Language!.Packs, package) : new List<PackRun>();

        public void Add(PackRun run)
        {
            if (!sets.TryGetValue(run.Type, out PackSet? set)) sets[run.Type] = set = new PackSet(build);
            set.Add(run);
            byScript.Clear();
        }

        /// <summary>
        /// Fills a message of an asset or of the game. One that was left in the source language takes its rules.
        /// </summary>
        public string Format(string message, JsonValue values)
        {
            bool isSource = Language == null || Find(UntranslatedType, message).HasValue;
            return Message.Fill(message, values, isSource ? SourceRules : Language!.Rules);
        }

        /// <summary>Translates and fills a message that a script gives to <c>Text</c>.</summary>
        public string FormatInScript(string script, string message, JsonValue values) =>
            TranslationInScript(script, message) is string translated
                ? Message.Fill(translated, values, Language!.Rules)
                : Message.Fill(message, values, SourceRules);

        /// <summary>Returns the translation of a script's message or of a quest's description, or null.</summary>
        public string? TranslationInScript(string script, string source)
        {
            if (!HasTranslations) return null;
            if (!byScript.TryGetValue(script, out var translations))
            {
                translations = new Dictionary<string, string>();
                foreach (var (text, translation) in Pairs("Script", script)) translations[text] = translation;
                byScript[script] = translations;
            }
            return translations.TryGetValue(source, out string? translated) ? translated : null;
        }

        /// <summary>Returns the buffer through which an asset is read with its translations in place.</summary>
        public FlatBuffer Translate(RootType type, Pack pack, int index)
        {
            FlatBuffer source = pack.Buffer!;
            if (!sets.ContainsKey(type.Name)) return source;
            pack.Translated ??= new FlatBuffer?[pack.Listing.Count];
            if (pack.Translated[index] is FlatBuffer known) return known;
            var asset = new ContentEntry(source, source.TableIn(pack.Entries, index), type.Entry);
            Dictionary<int, string>? texts = null;
            foreach (var (pointer, translation) in Pairs(type.Name, asset.Key))
            {
                int offset = Follow(asset.Value, pointer).StringOffset;
                if (offset == 0) throw source.Damaged("no string is at " + pointer);
                (texts ??= new Dictionary<int, string>())[offset] = translation;
            }
            return pack.Translated[index] = texts == null ? source : source.With(texts);
        }

        private static string NormalTag(string tag) => tag.Replace('_', '-').ToLowerInvariant();

        private static ContentValue Follow(ContentValue value, string pointer)
        {
            string[] steps = pointer.Split('/');
            for (int i = 1; i < steps.Length; i++)
            {
                string step =
                    steps[i].Replace("~1", "/", StringComparison.Ordinal).Replace("~0", "~", StringComparison.Ordinal);
                if (value.Kind != ValueKind.List) value = value[step];
                else
                {
                    value = int.TryParse(step, NumberStyles.None, CultureInfo.InvariantCulture, out int item)
                        ? value[item]
                        : default;
                }
            }
            return value;
        }

        private IEnumerable<(string Place, string Translation)> Pairs(string type, string key)
        {
            ContentValue pairs = Find(type, key);
            for (int i = 0, count = pairs.HasValue ? pairs.Count : 0; i < count; i += 2)
            {
                if (i + 1 == count) throw pairs.Damaged("a place without its translation");
                yield return (pairs[i].AsString(), pairs[i + 1].AsString());
            }
        }

        private ContentValue Find(string type, string key)
        {
            if (!sets.TryGetValue(type, out PackSet? set) || set.Find(key, out int index) is not Pack pack)
            {
                return default;
            }
            return ContentValue.Held(pack.Buffer!, pack.Buffer!.TableIn(pack.Entries, index), Entry);
        }
    }
}
