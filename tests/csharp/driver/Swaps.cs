// Lets a test's game swap builds, as the live link does, without a watcher.
using System.IO;

namespace Gamebake.Tests
{
    public static class Swaps
    {
        public static void Swap(Content content, string folder)
        {
            var reader = new BuildReader(file => File.ReadAllBytes(Path.Combine(folder, file)), false);
            content.Swap(Build.Open(content, reader, content.Options));
        }
    }
}
