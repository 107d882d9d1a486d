// A build's manifest.json lists the other files that make up the build. This file reads and checks it.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake
{
    internal class StoredFile
    {
        public StoredFile(JsonValue json)
        {
            File = json["file"].AsString();
            Size = json["size"].AsInt64();
            Sha256 = json["sha256"].AsString();
            if (!IsStoredName(File)) throw new FormatException("a path that is not a build's");
        }

        /// <summary>The path from the manifest's folder.</summary>
        public readonly string File;
        public readonly long Size;
        public readonly string Sha256;

        /// <summary>A path is one folder and one name, so that a manifest cannot point outside its build.</summary>
        private static bool IsStoredName(string path)
        {
            int slash = path.IndexOf('/', StringComparison.Ordinal);
            for (int i = 0; i < path.Length; i++)
            {
                bool isWord = path[i] is (>= 'a' and <= 'z') or (>= 'A' and <= 'Z') or (>= '0' and <= '9') or '_';
                if (!isWord && i != slash && !(i > slash + 1 && path[i] is '.' or '-')) return false;
            }
            return slash > 0 && slash < path.Length - 1;
        }
    }

    internal sealed class PackListing : StoredFile
    {
        public PackListing(JsonValue json) : base(json)
        {
            Type = json["type"].AsString();
            Package = json["package"].AsString();
            First = json["first"].AsString();
            Count = json["count"].AsInt32();
            if (Count < 0) throw new FormatException("a negative count");
        }

        public readonly string Type;
        public readonly string Package;
        /// <summary>The first key in the pack.</summary>
        public readonly string First;
        public readonly int Count;
    }

    /// <summary>A file that an asset names, or an output of a processor.</summary>
    internal sealed class FileListing : StoredFile
    {
        public FileListing(JsonValue json) : base(json)
        {
            Name = json["name"].AsString();
            Path = json["folder"].AsString() + Name;
            Data = json["data"];
        }

        /// <summary>The path as assets write it.</summary>
        public readonly string Name;
        /// <summary>The path from bake.json.</summary>
        public readonly string Path;
        public readonly JsonValue Data;
    }

    internal sealed class LanguageListing
    {
        private readonly LanguageRules? rules;

        /// <summary>Makes the one language of a build that lists none.</summary>
        public LanguageListing() { }

        public LanguageListing(JsonValue json, List<PackListing> packs)
        {
            Tag = json["tag"].AsString();
            rules = new LanguageRules(json["rules"]);
            Packs = packs;
        }

        public readonly string Tag = "en";
        public LanguageRules Rules => rules ?? LanguageRules.English;
        public readonly List<PackListing> Packs = new();
    }

    internal sealed class Manifest
    {
        public const string FileName = "manifest.json";
        public const string MainPackage = "main";
        public const int BuildFormat = 1;
        public const int LanguagesFormat = 1;

        private readonly JsonValue redirects;
        private readonly List<LanguageListing> languages = new() { new LanguageListing() };
        private double languagesFormat = LanguagesFormat;

        private Manifest(byte[] bytes, JsonValue json)
        {
            Bytes = bytes;
            if (json["format"].AsInt32() != BuildFormat) throw new FormatException("an unknown format");
            Model = new StoredFile(json["model"]);
            if (!json["packages"].IsAbsent) ReadPackages(json["packages"]);
            Packs = ReadPacks(json["packs"]);
            foreach (JsonValue file in json["files"].Items) Files.Add(new FileListing(file));
            if (!json["languages"].IsAbsent) ReadLanguages(json["languages"]);
            redirects = json["redirects"];
        }

        public readonly byte[] Bytes;
        public readonly StoredFile Model;
        /// <summary>For each package, all the packages that it needs, directly or through others.</summary>
        public readonly Dictionary<string, List<string>> Needs = new() { [MainPackage] = new List<string>() };
        public readonly List<PackListing> Packs;
        public readonly List<FileListing> Files = new();

        public IEnumerable<StoredFile> StoredFiles =>
            Packs.Concat<StoredFile>(languages.SelectMany(language => language.Packs)).Concat(Files).Prepend(Model);

        /// <summary>The source language, and then the others. Throws if they are stored in a later format.</summary>
        public List<LanguageListing> Languages => languagesFormat == LanguagesFormat
            ? languages
            : throw ContentException.Newer("the languages have", languagesFormat, LanguagesFormat, FileName);

        public static JsonValue ParseJsonFile(string file, byte[] bytes)
        {
            try
            {
                return JsonReader.Parse(bytes);
            }
            catch (FormatException cause)
            {
                throw ContentException.Damaged(file, "this is not whole JSON", cause);
            }
        }

        public static Manifest Parse(byte[] bytes)
        {
            JsonValue json = ParseJsonFile(FileName, bytes), format = json["format"];
            if (format.Kind == ValueKind.Number && format.AsDouble() > BuildFormat)
            {
                throw ContentException.Newer("the build has", format.AsDouble(), BuildFormat, FileName);
            }
            try
            {
                return new Manifest(bytes, json);
            }
            catch (FormatException cause)
            {
                throw ContentException.Damaged(FileName, "this is not the manifest of a gamebake build", cause);
            }
        }

        public bool IsSameBuild(Manifest other) => Bytes.AsSpan().SequenceEqual(other.Bytes);

        /// <summary>Returns the key that a renamed asset has now, or null.</summary>
        public string? Redirect(string type, string key) =>
            redirects[type][key] is { Kind: ValueKind.String } current ? current.AsString() : null;

        /// <summary>Returns the keys that an asset had before it was renamed.</summary>
        public IEnumerable<string> FormerKeys(string type, string key)
        {
            if (redirects[type].Kind != ValueKind.Object) yield break;
            foreach (var redirect in JsonWriter.InScriptOrder(redirects[type]))
            {
                if (Redirect(type, redirect.Key) == key) yield return redirect.Key;
            }
        }

        private void ReadPackages(JsonValue packages)
        {
            foreach (var package in packages.Members) Needs[package.Key] = new List<string> { MainPackage };
            foreach (var package in packages.Members)
            {
                foreach (JsonValue need in package.Value["needs"].Items) Needs[package.Key].Add(Known(need.AsString()));
            }
        }

        private List<PackListing> ReadPacks(JsonValue list)
        {
            var packs = new List<PackListing>();
            foreach (JsonValue json in list.Items) packs.Add(new PackListing(json));
            foreach (PackListing pack in packs) Known(pack.Package);
            return packs;
        }

        private void ReadLanguages(JsonValue json)
        {
            languagesFormat = json["format"].AsDouble();
            if (languagesFormat > LanguagesFormat) return;
            if (languagesFormat != LanguagesFormat) throw new FormatException("an unknown format of languages");
            languages[0] = new LanguageListing(json["source"], new List<PackListing>());
            foreach (JsonValue other in json["others"].Items)
            {
                languages.Add(new LanguageListing(other, ReadPacks(other["packs"])));
            }
        }

        private string Known(string package) =>
            Needs.ContainsKey(package) ? package : throw new FormatException("an unknown package");
    }
}
