namespace StratumPaths;

/// <summary>
/// A column of chunks that searches have asked for. Any thread may set its times and its marks; the
/// rest is written by the copier alone.
/// </summary>
internal sealed class Column(ColumnPos at, int chunksHigh)
{
    private volatile bool isCopied;
    private volatile bool wasUnloaded;

    public ColumnPos At => at;

    /// <summary>From the bottom up.</summary>
    public CopiedChunk[] Chunks { get; } = [.. Enumerable.Range(0, chunksHigh).Select(_ => new CopiedChunk())];

    /// <summary>Whether the library has all of it.</summary>
    public bool IsCopied { get => isCopied; set => isCopied = value; }

    public bool WasUnloaded { get => wasUnloaded; set => wasUnloaded = value; }

    /// <summary>In the game's milliseconds, like the next three.</summary>
    public long UsedAt { get; set; }

    public long CopiedAt { get; set; }

    /// <summary>When its varying cells were last read.</summary>
    public long CheckedAt { get; set; }

    /// <summary>After a copy has failed, the next is not tried before this.</summary>
    public long RetryAt { get; set; }

    public bool HasChanges => Array.Exists(Chunks, chunk => chunk.HasChanges);

    public void MarkChanged(int chunkY)
    {
        if (chunkY >= 0 && chunkY < Chunks.Length)
        {
            Chunks[chunkY].MarkChanged();
        }
    }
}

internal sealed class CopiedChunk
{
    private int changes;
    private volatile int changesCopied;

    /// <summary>
    /// The copier reads this before the blocks, and gives it to <see cref="NoteCopied"/> afterward.
    /// So an edit during the copy leaves the chunk marked.
    /// </summary>
    public int Changes => Volatile.Read(ref changes);

    public bool HasChanges => Changes != changesCopied;

    /// <summary>Of the cells that the library has, so that an unchanged chunk keeps its cache there.</summary>
    public ulong? Hash { get; set; }

    /// <summary>The cells whose shapes can change with no event, and the ids that were copied.</summary>
    public List<(Cell Cell, uint Id)> Varying { get; } = [];

    public void MarkChanged() => Interlocked.Increment(ref changes);

    public void NoteCopied(int changesBefore) => changesCopied = changesBefore;
}
