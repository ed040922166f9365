using System.Collections.Concurrent;
using System.Diagnostics;
using Vintagestory.API.Common;

namespace StratumPaths;

/// <summary>
/// Keeps the library's copy of the land in which creatures search. Its own thread does all the
/// reading, so the game's threads only leave marks and never wait for a copy.
/// </summary>
internal sealed class Copier : IDisposable
{
    private const int PauseMs = 50;
    /// <summary>A column counts as in use for this long after a search there.</summary>
    private const long InUseMs = 10_000;
    /// <summary>How often the varying cells of a column in use are read again.</summary>
    private const long CheckMs = 1_000;
    /// <summary>How often all of it is, since the game can also change a block with no event.</summary>
    private const long RecopyMs = 60_000;
    private const long ForgetMs = 120_000;

    private readonly ConcurrentDictionary<ColumnPos, Column> columns = new();
    private readonly CancellationTokenSource stop = new();
    private readonly IWorldAccessor game;
    private readonly ICachingBlockAccessor accessor;
    private readonly int maxColumns;
    private readonly Statistics statistics;
    private readonly Thread thread;
    private volatile NativeWorld? world;
    private ChunkReader? reader;
    private int count;

    public Copier(IWorldAccessor game, int maxColumns, Statistics statistics)
    {
        (this.game, this.maxColumns, this.statistics) = (game, maxColumns, statistics);
        accessor = game.GetCachingBlockAccessor(false, false);
        thread = new Thread(Run) { Name = "stratum-paths", IsBackground = true };
        thread.Start();
    }

    /// <summary>Null until the first column has been asked for.</summary>
    public NativeWorld? World => world;

    public int CopiedColumns => columns.Count(entry => entry.Value.IsCopied);

    /// <summary>Asks for a column to be copied and kept. Null if there are too many already.</summary>
    public Column? Use(ColumnPos at)
    {
        long now = game.ElapsedMilliseconds;
        if (!columns.TryGetValue(at, out Column? column) && Volatile.Read(ref count) < maxColumns)
        {
            int chunksHigh = (accessor.MapSizeY + ColumnPos.Side - 1) / ColumnPos.Side;
            if (columns.TryAdd(at, column = new Column(at, chunksHigh) { UsedAt = now }))
            {
                Interlocked.Increment(ref count);
            }
        }
        column?.UsedAt = now;
        return column;
    }

    public void MarkChanged(ColumnPos at, int chunkY) => columns.GetValueOrDefault(at)?.MarkChanged(chunkY);

    public void MarkUnloaded(ColumnPos at) => columns.GetValueOrDefault(at)?.WasUnloaded = true;

    /// <summary>The thread frees the copy as it ends. One that hangs in the game's code is left behind.</summary>
    public void Dispose()
    {
        stop.Cancel();
        if (thread.Join(TimeSpan.FromSeconds(5)))
        {
            stop.Dispose();
        }
    }

    private void Run()
    {
        while (!stop.Token.WaitHandle.WaitOne(PauseMs))
        {
            long began = Stopwatch.GetTimestamp();
            foreach ((_, Column column) in columns.TakeWhile(_ => !stop.IsCancellationRequested))
            {
                Guarded(() => Update(column));
            }
            Guarded(() => world?.Tick());
            statistics.NoteCopying(Stopwatch.GetElapsedTime(began));
        }
        Guarded(() => world?.Dispose());
        Guarded(() => accessor.Dispose());
    }

    /// <summary>An exception that left this thread would end the server.</summary>
    private void Guarded(Action work)
    {
        try
        {
            work();
        }
        catch (Exception error)
        {
            statistics.NoteError("copying land", error);
        }
    }

    private void Update(Column column)
    {
        long now = game.ElapsedMilliseconds;
        long idle = now - column.UsedAt;
        bool isCrowded = Volatile.Read(ref count) >= maxColumns;
        if (column.WasUnloaded || idle > (isCrowded ? InUseMs : ForgetMs))
        {
            Forget(column);
        }
        else if (idle <= InUseMs && now >= column.RetryAt)
        {
            // This stays set if the copy fails, so a block that throws is not asked without pause.
            column.RetryAt = now + CheckMs;
            world ??= new NativeWorld(column.Chunks.Length);
            reader ??= new ChunkReader(game, accessor, world);
            if (Refresh(column, reader, now))
            {
                column.RetryAt = 0;
            }
            else
            {
                DropCopy(column);
            }
        }
    }

    /// <summary>False if the game lacks one of its chunks.</summary>
    private static bool Refresh(Column column, ChunkReader reader, long now)
    {
        bool copiesAll = !column.IsCopied || now - column.CopiedAt >= RecopyMs;
        bool checks = now - column.CheckedAt >= CheckMs;
        for (int y = 0; y < column.Chunks.Length; y++)
        {
            CopiedChunk chunk = column.Chunks[y];
            int changes = chunk.Changes;
            if (copiesAll || chunk.HasChanges || (checks && reader.HasSilentChanges(chunk)))
            {
                if (!reader.Copy(column, y))
                {
                    return false;
                }
                chunk.NoteCopied(changes);
            }
        }
        column.CopiedAt = copiesAll ? now : column.CopiedAt;
        column.CheckedAt = checks ? now : column.CheckedAt;
        column.IsCopied = true;
        return true;
    }

    /// <summary>Paths then go around the column, until it is copied again.</summary>
    private void DropCopy(Column column)
    {
        column.IsCopied = false;
        Array.ForEach(column.Chunks, chunk => chunk.Hash = null);
        world?.Forget(column.At);
    }

    private void Forget(Column column)
    {
        columns.TryRemove(column.At, out _);
        Interlocked.Decrement(ref count);
        DropCopy(column);
    }
}
