// Reads every property of generated views by reflection, in the order of their declarations, and gives them as JSON.
// tests/support/csharp-views.ts says what that must be for a value.
using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using Gamebake;

internal static class Mirror
{
    private delegate ReadOnlySpan<TItem> SpanGetter<TView, TItem>(ref TView view);

    public static JsonValue OrError(Func<JsonValue> read)
    {
        try
        {
            return read();
        }
        catch (Exception thrown) when ((thrown as ContentException ?? thrown.InnerException) is ContentException error)
        {
            return JsonValue.NewObject().Set("error", error.Code.ToString()).Set("message", error.Message);
        }
    }

    public static JsonValue Of(object? value) => value switch
    {
        null => JsonValue.Null,
        string text => text,
        bool flag => flag,
        float number => number,
        long or ulong => value.ToString() + "n",
        Enum member => NameOf(member),
        IConvertible number => number.ToDouble(null),
        ContentValue free => free.IsAbsent ? JsonValue.NewObject() : JsonValue.NewObject().Set("free", free.ToJson()),
        FileRef file => file.Name,
        IEnumerable items => ItemsOf(items),
        _ => PropertiesOf(value),
    };

    /// <summary>An enum of the schemas gives its member's name, and the kind of a choice gives its index.</summary>
    private static JsonValue NameOf(Enum member)
    {
        Type type = member.GetType();
        MethodInfo? toName = Type.GetType(type.Namespace + ".EnumNames")?.GetMethod("ToName", new[] { type });
        if (toName == null) return Convert.ToInt32(member);
        return (string?)toName.Invoke(null, new object[] { member });
    }

    /// <summary>Each item must also be found by its index or its key, and be counted.</summary>
    private static JsonValue ItemsOf(IEnumerable items)
    {
        JsonValue all = JsonValue.NewList(items.Cast<object?>().Select(Of));
        if (items is Array) return all;
        PropertyInfo indexer = items.GetType().GetProperty("Item")!;
        bool hasKeys = indexer.GetIndexParameters()[0].ParameterType == typeof(string);
        if (!all.Items.Count.Equals(items.GetType().GetProperty("Count")!.GetValue(items))) return "a wrong count";
        for (int i = 0; i < all.Items.Count; i++)
        {
            object[] index = { hasKeys ? all[i][0].AsString() : i };
            JsonValue found = OrError(() => Of(indexer.GetValue(items, index)));
            if (found.ToString() != (hasKeys ? all[i][1] : all[i]).ToString()) return "a wrong look-up";
        }
        return hasKeys ? JsonValue.NewObject().Set("entries", all) : all;
    }

    private static JsonValue PropertiesOf(object view)
    {
        Type type = view.GetType();
        // Following references would go round in circles.
        if (type.GetField("targets", BindingFlags.NonPublic | BindingFlags.Static) != null) return view.ToString();
        var properties = type.GetProperties().Where(each => each.Name != "Raw").OrderBy(each => each.MetadataToken);
        JsonValue all = JsonValue.NewList(properties.Select(each => OrError(() => Of(Read(view, each)))));
        return type.IsGenericType && type.GetGenericTypeDefinition() == typeof(PackedList<>) ? all[0] : all;
    }

    private static object? Read(object view, PropertyInfo property)
    {
        if (!property.PropertyType.IsByRefLike) return property.GetValue(view);
        return typeof(Mirror).GetMethod(nameof(CopySpan), BindingFlags.NonPublic | BindingFlags.Static)!
            .MakeGenericMethod(view.GetType(), property.PropertyType.GetGenericArguments()[0])
            .Invoke(null, new[] { view, property });
    }

    private static TItem[] CopySpan<TView, TItem>(TView view, PropertyInfo property)
    {
        var get = (SpanGetter<TView, TItem>)property.GetMethod!.CreateDelegate(typeof(SpanGetter<TView, TItem>));
        return get(ref view).ToArray();
    }
}
