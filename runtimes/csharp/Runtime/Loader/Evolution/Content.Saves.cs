// This part of `Content` writes and reads saved games. A save is a header, then the type's layout as JSON, then the
// value as a FlatBuffer. Because it carries its layout, it can be read after the schema has changed.
#nullable enable
using System;
using System.Text;

namespace Gamebake
{
    public sealed partial class Content
    {
        private const int SaveFormat = 1;
        /// <summary>A save starts with the letters GBSV.</summary>
        private const int SaveMagic = 0x56534247;
        private const int FormatAt = 4, ChecksumAt = 8, LayoutSizeAt = 12, LayoutAt = 16;

        /// <summary>
        /// Returns a new value of a type: its default, or else the emptiest value that the type allows.
        /// </summary>
        public JsonValue Create(string type) =>
            Fitting($"no {type} can be made", "", () => new NewValues().Create(SavedType(type).Type));

        /// <summary>
        /// Returns a checksum that changes with a type's fields, members and their types, and nothing else.
        /// </summary>
        public string ChecksumOf(string type) => new Layout(SavedType(type)).ComputeChecksum();

        /// <summary>Encodes a value as a save. Fields that have defaults may be left out.</summary>
        public byte[] EncodeSave(string type, JsonValue value)
        {
            byte[] blob = Encode(type, value);
            byte[] layout = Encoding.UTF8.GetBytes(new Layout(SavedType(type)).Json.ToString());
            var save = new byte[BlobAt(layout.Length) + blob.Length];
            layout.CopyTo(save, LayoutAt);
            blob.CopyTo(save, BlobAt(layout.Length));
            BitConverter.GetBytes(SaveMagic).CopyTo(save, 0);
            BitConverter.GetBytes(SaveFormat).CopyTo(save, FormatAt);
            BitConverter.GetBytes(layout.Length).CopyTo(save, LayoutSizeAt);
            BitConverter.GetBytes(ChecksumOfSave(save)).CopyTo(save, ChecksumAt);
            return save;
        }

        /// <summary>Reads a save as a value of the current type, following renames and filling in defaults.</summary>
        public JsonValue DecodeSave(string type, byte[] save)
        {
            RootType current = SavedType(type);
            var (written, value) = ParseSave(save ?? throw new ArgumentNullException(nameof(save)));
            if (written.Name != type)
            {
                throw new ContentException(
                    ContentErrorCode.Mismatch, $"this is a save of {written.Name}, and not of {type}");
            }
            const string Advice = "; let the schema take it, or give a new field a default";
            return Fitting("this save no longer fits " + type, Advice, () =>
                new Converter().Convert(value, written.Type, current.Type));
        }

        /// <summary>
        /// Returns a copy of a value that reads as an asset of the type does, so a generated view can wrap it.
        /// </summary>
        public ContentValue View(string type, JsonValue value)
        {
            var buffer = new FlatBuffer(Encode(type, value), null, this);
            return ContentValue.Held(buffer, buffer.Follow(0), SavedType(type).Entry);
        }

        private static int BlobAt(int layoutSize) => LayoutAt + ((layoutSize + 7) & ~7);

        private static uint ChecksumOfSave(byte[] save)
        {
            uint hash = Checksum.FnvBasis;
            for (int i = LayoutSizeAt; i < save.Length; i++) hash = unchecked((hash ^ save[i]) * Checksum.FnvPrime);
            return hash;
        }

        private static ContentException DamagedSave(string what, Exception? cause = null) =>
            new ContentException(ContentErrorCode.Damaged, what + "; load another copy of it", null, cause);

        private static (RootType Type, JsonValue Value) ParseSave(byte[] save)
        {
            if (save.Length < LayoutAt || BitConverter.ToInt32(save, 0) != SaveMagic)
            {
                throw DamagedSave("this is not a save, or its start is damaged");
            }
            uint format = BitConverter.ToUInt32(save, FormatAt), size = BitConverter.ToUInt32(save, LayoutSizeAt);
            if (format > SaveFormat) throw ContentException.Newer("the save has", format, SaveFormat);
            if (format != SaveFormat || BitConverter.ToUInt32(save, ChecksumAt) != ChecksumOfSave(save))
            {
                throw DamagedSave("the save is damaged or cut short");
            }
            try
            {
                if (size > save.Length || BlobAt((int)size) > save.Length)
                {
                    throw new FormatException("a layout past the end");
                }
                RootType[] types = new TypeModel(JsonReader.Parse(save.AsSpan(LayoutAt, (int)size).ToArray())).Types;
                if (types.Length == 0) throw new FormatException("a layout without a type");
                var buffer = new FlatBuffer(save.AsSpan(BlobAt((int)size)).ToArray(), null, null);
                return (types[0], ContentValue.Held(buffer, buffer.Follow(0), types[0].Entry).ToJson());
            }
            catch (Exception cause) when (cause is FormatException or ContentException)
            {
                throw DamagedSave("the save is damaged", cause);
            }
        }

        /// <summary>
        /// Turns a value that does not fit, or that nests too deeply, into the runtime's own exception.
        /// </summary>
        private static T Fitting<T>(string subject, string advice, Func<T> work)
        {
            try
            {
                return work();
            }
            catch (Exception cause) when (cause is MisfitException or FormatException)
            {
                string message = $"{subject}: {cause.Message}{(cause is MisfitException ? advice : "")}";
                throw new ContentException(ContentErrorCode.Mismatch, message);
            }
        }

        private byte[] Encode(string type, JsonValue value)
        {
            RootType root = SavedType(type);
            return Fitting("this is no " + type, "", () =>
                Encoder.Encode(root.Entry, new Converter().Convert(value, null, root.Type)));
        }

        private RootType SavedType(string name) =>
            Build.FindType(name)?.Root is { IsBytecode: false } root ? root : throw Build.UnknownType(name, Types);
    }
}
