using Vintagestory.API.Common;

namespace StratumPaths;

/// <summary>Copies the game's chunks into the library, on the copier's thread.</summary>
internal sealed class ChunkReader(IWorldAccessor game, ICachingBlockAccessor accessor, NativeWorld world)
{
    private const int Side = ColumnPos.Side;

    private readonly Shapes shapes = new(accessor);
    private readonly uint[] cells = new uint[Side * Side * Side];
    private readonly Dictionary<(int Solid, int Fluid), uint> fixedIds = new() { [(0, 0)] = 0 };

    /// <summary>False if the game does not have the chunk loaded.</summary>
    public bool Copy(Column column, int chunkY)
    {
        accessor.Begin();
        if (accessor.GetChunk(column.At.X, chunkY, column.At.Z) is not { Disposed: false } chunk)
        {
            return false;
        }
        CopiedChunk copy = column.Chunks[chunkY];
        Cell origin = new(column.At.X * Side, chunkY * Side, column.At.Z * Side);
        chunk.Unpack_ReadOnly();
        ReadCells(chunk.Data, origin, copy.Varying);
        ulong hash = HashOfCells();
        if (hash != copy.Hash)
        {
            world.SetChunk(origin, cells);
            copy.Hash = hash;
        }
        return true;
    }

    /// <summary>Whether a door, a chiselled block or the like is no longer as it was copied.</summary>
    public bool HasSilentChanges(CopiedChunk chunk)
    {
        accessor.Begin();
        return chunk.Varying.Exists(old => shapes.Read(old.Cell) is not Shape now || world.IdOf(now) != old.Id);
    }

    private void ReadCells(IChunkBlocks data, Cell origin, List<(Cell, uint)> varying)
    {
        varying.Clear();
        ((int Solid, int Fluid) Layers, uint Id) last = default;
        for (int i = 0; i < cells.Length; i++)
        {
            (int Solid, int Fluid) layers =
                (data.GetBlockId(i, BlockLayersAccess.Solid), data.GetBlockId(i, BlockLayersAccess.Fluid));
            if (layers != last.Layers && fixedIds.TryGetValue(layers, out uint id))
            {
                last = (layers, id);
            }
            if (layers == last.Layers)
            {
                cells[i] = last.Id;
                continue;
            }
            Cell cell = new(origin.X + (i % Side), origin.Y + (i / (Side * Side)), origin.Z + (i / Side % Side));
            Shape shape = shapes.Of(game.Blocks[layers.Solid], game.Blocks[layers.Fluid], cell, out bool varies);
            cells[i] = world.IdOf(shape);
            if (varies)
            {
                varying.Add((cell, cells[i]));
            }
            else
            {
                fixedIds[layers] = cells[i];
            }
        }
    }

    /// <summary>FNV-1a, an id at a time.</summary>
    private ulong HashOfCells()
    {
        ulong hash = 0xcbf29ce484222325;
        foreach (uint id in cells)
        {
            hash = (hash ^ id) * 0x100000001b3;
        }
        return hash;
    }
}
