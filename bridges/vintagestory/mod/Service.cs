using Vintagestory.API.Common;
using Vintagestory.API.MathTools;
using Vintagestory.API.Server;

namespace StratumPaths;

/// <summary>The mod once it has started: the copy of the land, the hooks, and what their searches share.</summary>
internal sealed class Service : IDisposable
{
    private const int HookIntervalMs = 5_000;

    private readonly ICoreServerAPI api;
    private readonly Hooks hooks;
    private volatile Mode mode = Mode.Off;

    public Service(ICoreServerAPI api, int maxColumns, Log log)
    {
        this.api = api;
        Statistics = new Statistics(log.Error);
        hooks = new Hooks(api, () => new StratumAStar(api, this), log.Warning);
        Copier = new Copier(api.World, maxColumns, Statistics);
    }

    /// <summary>It is Off at first, and again after <see cref="Dispose"/>.</summary>
    public Mode Mode { get => mode; set => mode = value; }

    public Statistics Statistics { get; }

    public Copier Copier { get; }

    public string Summary =>
        $"{hooks.Count.Taken} of {hooks.Count.All} searches hooked, {Copier.CopiedColumns} columns copied";

    public void Attach()
    {
        api.Event.ChunkDirty += OnChunkDirty;
        api.Event.ChunkColumnUnloaded += OnColumnUnloaded;
        hooks.Install();
        api.Event.RegisterGameTickListener(HookNewWorkers, HookIntervalMs);
    }

    public void Dispose()
    {
        mode = Mode.Off;
        Copier.Dispose();
        hooks.Dispose();
    }

    /// <summary>It comes on the editing thread, before a new block entity exists, so it only leaves a mark.</summary>
    private void OnChunkDirty(Vec3i at, IWorldChunk chunk, EnumChunkDirtyReason reason) =>
        Copier.MarkChanged(new ColumnPos(at.X, at.Z), at.Y);

    private void OnColumnUnloaded(Vec3i at) => Copier.MarkUnloaded(new ColumnPos(at.X, at.Z));

    private void HookNewWorkers(float seconds)
    {
        try
        {
            if (mode != Mode.Off)
            {
                hooks.Install();
            }
        }
        catch (Exception error)
        {
            Statistics.NoteError("hooking a worker", error);
        }
    }
}
