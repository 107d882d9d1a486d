// A `BuildReader` reads a build's files through the game's function, and checks them against the manifest. Its awaits
// return to the caller's context, since an engine's file and web calls must be made on its main thread.
#nullable enable
using System;
using System.Collections.Generic;
using System.Security.Cryptography;
using System.Threading.Tasks;

namespace Gamebake
{
    internal sealed class BuildReader
    {
        /// <summary>
        /// This many reads keep a disk or a network busy, and stay well under the limit on open files.
        /// </summary>
        private const int ConcurrentReads = 16;

        private readonly Func<string, byte[]>? read;
        private readonly Func<string, Task<byte[]>>? readAsync;
        private readonly bool verifies;

        public BuildReader(Func<string, byte[]> read, bool verifies)
        {
            this.read = read ?? throw new ArgumentNullException(nameof(read));
            this.verifies = verifies;
        }

        public BuildReader(Func<string, Task<byte[]>> read, bool verifies)
        {
            readAsync = read ?? throw new ArgumentNullException(nameof(read));
            this.verifies = verifies;
        }

        public bool IsSynchronous => read != null;

        /// <summary>Whether the function reads through another reader, whose failures name the file already.</summary>
        public bool IsNested { get; set; }

        public Manifest ReadManifest() => Manifest.Parse(Read(Manifest.FileName));

        public async Task<Manifest> ReadManifestAsync() => Manifest.Parse(await ReadAsync(Manifest.FileName));

        public byte[] Read(StoredFile stored) => Checked(stored, Read(stored.File));

        public async Task<byte[]> ReadAsync(StoredFile stored) => Checked(stored, await ReadAsync(stored.File));

        public byte[][] ReadAll(List<Pack> packs, Action<long, long>? onProgress)
        {
            var all = new byte[packs.Count][];
            long done = 0, total = TotalSize(packs);
            for (int i = 0; i < all.Length; i++)
            {
                all[i] = Read(packs[i].Listing);
                onProgress?.Invoke(done += all[i].Length, total);
            }
            return all;
        }

        public async Task<byte[][]> ReadAllAsync(List<Pack> packs, Action<long, long>? onProgress)
        {
            var all = new byte[packs.Count][];
            var started = new Queue<Task<byte[]>>();
            long done = 0, total = TotalSize(packs);
            try
            {
                for (int i = 0, next = 0; i < all.Length; i++)
                {
                    while (next < all.Length && started.Count < ConcurrentReads)
                    {
                        started.Enqueue(ReadAsync(packs[next++].Listing));
                    }
                    all[i] = await started.Dequeue();
                    onProgress?.Invoke(done += all[i].Length, total);
                }
                return all;
            }
            finally
            {
                // An engine logs a failed task that nothing has looked at, and one failure has been reported already.
                foreach (Task<byte[]> abandoned in started) Observe(abandoned);
            }
        }

        /// <summary>Returns the manifest of a build that has replaced this one, or null.</summary>
        public Manifest? Replacement(Manifest manifest)
        {
            try
            {
                return UnlessSame(ReadManifest(), manifest);
            }
            catch (ContentException)
            {
                return null;
            }
        }

        public async Task<Manifest?> ReplacementAsync(Manifest manifest)
        {
            try
            {
                return UnlessSame(await ReadManifestAsync(), manifest);
            }
            catch (ContentException)
            {
                return null;
            }
        }

        private static Manifest? UnlessSame(Manifest latest, Manifest known) =>
            latest.IsSameBuild(known) ? null : latest;

        public static void Observe(Task task) =>
            task.ConfigureAwait(false).GetAwaiter().OnCompleted(() => _ = task.Exception);

        private static long TotalSize(List<Pack> packs)
        {
            long total = 0;
            foreach (Pack pack in packs) total += pack.Listing.Size;
            return total;
        }

        private static ContentException Unreadable(string file, Exception cause) =>
            new ContentException(ContentErrorCode.Unreadable, $"cannot be read ({cause.Message})", file, cause);

        private static ContentException WrongSize(StoredFile stored, long size) => ContentException.Damaged(
            stored.File,
            $"it has {NumberText.Format(size)} bytes, and the manifest says {NumberText.Format(stored.Size)}");

        private static InvalidOperationException NoBytes() => new InvalidOperationException("the reader gave null");

        public static string Sha256Of(byte[] bytes)
        {
            using var sha256 = SHA256.Create();
            return BitConverter.ToString(sha256.ComputeHash(bytes)).Replace("-", "", StringComparison.Ordinal);
        }

        private bool NeedsWrapping(Exception cause) =>
            cause is not OperationCanceledException && !(IsNested && cause is ContentException);

        private byte[] Read(string file)
        {
            if (read == null)
            {
                const string Advice =
                    "has not been read, and the reader is asynchronous; call the method that ends in Async";
                throw new ContentException(ContentErrorCode.NotLoaded, Advice, file);
            }
            try
            {
                return read(file) ?? throw NoBytes();
            }
            catch (Exception cause) when (NeedsWrapping(cause))
            {
                throw Unreadable(file, cause);
            }
        }

        private async Task<byte[]> ReadAsync(string file)
        {
            if (readAsync == null) return Read(file);
            try
            {
                return await readAsync(file) ?? throw NoBytes();
            }
            catch (Exception cause) when (NeedsWrapping(cause))
            {
                throw Unreadable(file, cause);
            }
        }

        private byte[] Checked(StoredFile stored, byte[] bytes)
        {
            if (bytes.Length != stored.Size) throw WrongSize(stored, bytes.Length);
            bool isSound = !verifies
                || string.Equals(Sha256Of(bytes), stored.Sha256, StringComparison.OrdinalIgnoreCase);
            return isSound ? bytes : throw ContentException.Damaged(stored.File, "its hash is not the manifest's");
        }
    }
}
