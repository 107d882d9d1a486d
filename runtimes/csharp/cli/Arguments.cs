// Reads a command's arguments: the build's folder, further words, and options that each take a value.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Gamebake.Cli
{
    /// <summary>The call or the build is at fault, and the program ends with this message.</summary>
    internal sealed class FailureException : Exception
    {
        public FailureException(string message) : base(message) { }
    }

    internal sealed class Arguments
    {
        private readonly Dictionary<string, string> options = new();

        /// <summary>Reads the words after the command's name. Every command takes <c>--language</c> too.</summary>
        public Arguments(string[] args, params string[] optionNames)
        {
            for (int i = 0; i < args.Length; i++)
            {
                if (args[i] == "--")
                {
                    Words.AddRange(args.Skip(i + 1));
                    break;
                }
                if (args[i].Length < 2 || args[i][0] != '-')
                {
                    Words.Add(args[i]);
                    continue;
                }
                string[] parts = args[i].Split('=', 2);
                if (parts[0] != "--language" && Array.IndexOf(optionNames, parts[0]) < 0)
                {
                    throw new FailureException($"unknown option '{args[i]}'");
                }
                if (parts.Length == 1 && i + 1 == args.Length)
                {
                    throw new FailureException($"option '{args[i]}' needs a value");
                }
                options[parts[0]] = parts.Length == 2 ? parts[1] : args[++i];
            }
            if (Words.Count == 0) throw new FailureException("missing required argument 'build'");
            Folder = Words[0].TrimEnd('/', Path.DirectorySeparatorChar) + "/";
            Words.RemoveAt(0);
        }

        /// <summary>The build's folder, with a slash at its end.</summary>
        public string Folder { get; }

        /// <summary>The words after the folder.</summary>
        public List<string> Words { get; } = new();

        /// <summary>The value of an option, such as <c>--ticks</c>, or null.</summary>
        public string? this[string option] => options.TryGetValue(option, out string? value) ? value : null;

        /// <summary>Opens the whole build, checks its hashes, and passes it to a command.</summary>
        public int WithContent(Func<Content, int> use)
        {
            if (!File.Exists(Folder + Manifest.FileName))
            {
                throw new FailureException($"there is no build in {Folder}; run `bake build` first");
            }
            try
            {
                var whole = new LoadOptions { Lazy = false, Verify = true, Language = this["--language"] };
                return use(Content.Load(Folder, whole));
            }
            catch (ContentException cause)
            {
                throw new FailureException((cause.File == null ? "" : Folder) + cause.Message);
            }
        }
    }
}
