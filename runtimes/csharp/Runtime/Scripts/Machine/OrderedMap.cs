// A map that keeps the order in which its keys were added. A Dictionary loses that order once a key is removed.
#nullable enable
using System.Collections.Generic;

namespace Gamebake.Scripts
{
    internal sealed class OrderedMap<T>
        where T : class
    {
        private readonly Dictionary<string, LinkedListNode<T>> nodes = new Dictionary<string, LinkedListNode<T>>();

        public LinkedList<T> Values { get; } = new LinkedList<T>();

        public int Count => nodes.Count;

        public T? Find(string key) => nodes.GetValueOrDefault(key)?.Value;

        public bool Contains(string key) => nodes.ContainsKey(key);

        /// <summary>Adds a value at the end, or replaces the key's value where it stands.</summary>
        public void Set(string key, T value)
        {
            if (nodes.TryGetValue(key, out LinkedListNode<T>? node)) node.Value = value;
            else nodes.Add(key, Values.AddLast(value));
        }

        public bool Remove(string key)
        {
            if (!nodes.Remove(key, out LinkedListNode<T>? node)) return false;
            Values.Remove(node);
            return true;
        }
    }
}
