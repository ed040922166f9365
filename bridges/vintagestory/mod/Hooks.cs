using System.Collections;
using System.Reflection;
using Vintagestory.API.Server;
using Vintagestory.Essentials;

namespace StratumPaths;

/// <summary>Puts a search of the mod's into each field that holds one of the game's. Main thread only.</summary>
internal sealed class Hooks(ICoreServerAPI api, Func<AStar> create, Action<string> logWarning) : IDisposable
{
    private const BindingFlags AnyMember = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    private readonly List<AStar> replaced = [];
    private readonly HashSet<string> warnings = [];

    /// <summary>How many of the game's searches were the mod's at the last look, and how many there were.</summary>
    public (int Taken, int All) Count { get; private set; }

    /// <summary>It can be called again, and then takes the workers that have appeared since.</summary>
    public void Install()
    {
        PathfindingAsync? queue = api.ModLoader.GetModSystem<PathfindingAsync>();
        List<(object? Owner, string Field)> places =
        [
            (api.ModLoader.GetModSystem<PathfindSystem>(), "astar"),
            (queue, "astar_offthread"),
            (queue, "astar_mainthread"),
        ];
        // Only a Stratum server has this list.
        if (FieldOf(queue, "stratumExtraWorkers")?.GetValue(queue) is IEnumerable workers)
        {
            places.AddRange(workers.Cast<object?>().Select(worker => (worker, "Astar")));
        }
        Count = (places.Count(place => Take(place.Owner, place.Field)), places.Count);
    }

    /// <summary>The mod's searches stay in their fields, for the game to dispose.</summary>
    public void Dispose()
    {
        replaced.ForEach(search => search.Dispose());
        replaced.Clear();
    }

    /// <summary>A private field is found only on the class that declares it.</summary>
    private static FieldInfo? FieldOf(object? owner, string name)
    {
        FieldInfo? field = null;
        for (Type? type = owner?.GetType(); type is not null && field is null; type = type.BaseType)
        {
            field = type.GetField(name, AnyMember);
        }
        return field;
    }

    private bool Take(object? owner, string name)
    {
        FieldInfo? field = FieldOf(owner, name);
        object? present = field?.GetValue(owner);
        if (present is AStar plain && plain.GetType() == typeof(AStar))
        {
            field?.SetValue(owner, create());
            replaced.Add(plain);
            return true;
        }
        if (present is StratumAStar)
        {
            return true;
        }
        string warning = present is null
            ? $"This server has no search in {name}, so that one is not measured or replaced"
            : $"{name} holds another mod's search, {present.GetType()}, which is left alone";
        if (warnings.Add(warning))
        {
            logWarning(warning);
        }
        return false;
    }
}
