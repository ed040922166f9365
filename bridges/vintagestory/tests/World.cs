using System.Collections.Concurrent;
using Vintagestory.API.Common;
using Vintagestory.API.MathTools;
using Vintagestory.API.Server;

namespace Tests;

/// <summary>
/// Three by three columns of chunks in the middle of a map of the usual size, with flat rock below
/// <see cref="Ground"/>. Tests give x and z from its corner, and y from the ground.
/// </summary>
internal sealed class World : IServerWorldAccessor, IServerEventAPI
{
    public const int Corner = 512_000;
    public const int Ground = 30;
    public const int Side = 96;
    private const int Height = 64;

    private readonly ConcurrentDictionary<(int X, int Y, int Z), Chunk> chunks = new();
    private long now;

    public World()
    {
        for (int column = 0; column < 9; column++)
        {
            Load(column % 3 * 32, column / 3 * 32);
        }
    }

    public event ChunkDirtyDelegate? ChunkDirty;

    public event ChunkColumnUnloadDelegate? ChunkColumnUnloaded;

    public Blocks Types { get; } = new();

    public List<Action<float>> TickListeners { get; } = [];

    public IList<Block> Blocks => Types.All;

    /// <summary>Time passes only in <see cref="Advance"/>.</summary>
    public long ElapsedMilliseconds => Interlocked.Read(ref now);

    public static BlockPos Pos(int x, int y, int z, int dimension = 0) =>
        new(Corner + x, Ground + y, Corner + z, dimension);

    public void Advance(long milliseconds) => Interlocked.Add(ref now, milliseconds);

    public ICachingBlockAccessor GetCachingBlockAccessor(bool synchronize, bool relight) => new Accessor(this);

    public long RegisterGameTickListener(Action<float> onGameTick, int millisecondInterval, int initialDelayOffsetMs)
    {
        TickListeners.Add(onGameTick);
        return TickListeners.Count;
    }

    /// <summary>Sets what a block entity holds, for which the game has no event.</summary>
    public void SetActive(int x, int y, int z, bool isActive) =>
        Types.Active[(Corner + x, Ground + y, Corner + z)] = isActive;

    /// <summary>Liquids and ice go into the fluid layer, and clear the solid one.</summary>
    public void Fill(Block block, (int X, int Y, int Z) from, (int X, int Y, int Z) to, bool announces = true)
    {
        bool isFluid = block.IsLiquid() || block == Types.Ice;
        for (int x = from.X; x <= to.X; x++)
        {
            for (int z = from.Z; z <= to.Z; z++)
            {
                for (int y = from.Y; y <= to.Y; y++)
                {
                    BlockPos pos = Pos(x, y, z);
                    Chunk chunk = chunks[(pos.X >> 5, pos.Y >> 5, pos.Z >> 5)];
                    chunk.Cells[IndexOf(pos)] = isFluid ? block.BlockId << 16 : block.BlockId;
                    if (announces)
                    {
                        Vec3i at = new() { X = pos.X >> 5, Y = pos.Y >> 5, Z = pos.Z >> 5 };
                        ChunkDirty?.Invoke(at, chunk, EnumChunkDirtyReason.MarkedDirty);
                    }
                }
            }
        }
    }

    /// <summary>Loads the column that holds a cell, as flat rock.</summary>
    public void Load(int x, int z)
    {
        for (int y = 0; y < Height / 32; y++)
        {
            Chunk chunk = new();
            chunk.Cells.AsSpan(0, Math.Clamp(Ground - (y * 32), 0, 32) * 1024).Fill(Types.Rock.BlockId);
            Vec3i at = new() { X = (Corner + x) >> 5, Y = y, Z = (Corner + z) >> 5 };
            chunks[(at.X, y, at.Z)] = chunk;
            ChunkDirty?.Invoke(at, chunk, EnumChunkDirtyReason.NewlyLoaded);
        }
    }

    public void Unload(int x, int z, bool announces = true)
    {
        Vec3i at = new() { X = (Corner + x) >> 5, Z = (Corner + z) >> 5 };
        for (int y = 0; y < Height / 32 && chunks.TryRemove((at.X, y, at.Z), out Chunk? chunk); y++)
        {
            chunk.Disposed = true;
        }
        if (announces)
        {
            ChunkColumnUnloaded?.Invoke(at);
        }
    }

    private static int IndexOf(BlockPos pos) => ((((pos.Y & 31) * 32) + (pos.Z & 31)) * 32) + (pos.X & 31);

    /// <summary>Its data can be had only straight after an unpacking, as if it were packed again at once.</summary>
    private sealed class Chunk : IWorldChunk, IChunkBlocks
    {
        private int isUnpacked;

        /// <summary>The fluid layer's id is in the upper half.</summary>
        public int[] Cells { get; } = new int[32 * 32 * 32];

        public bool Disposed { get; set; }

        public IChunkBlocks Data =>
            Interlocked.Exchange(ref isUnpacked, 0) == 1 ? this : throw new InvalidOperationException("it is packed");

        public bool Unpack_ReadOnly() => Interlocked.Exchange(ref isUnpacked, 1) == 0;

        public int GetBlockId(int index3d, int layer) =>
            layer == BlockLayersAccess.Fluid ? Cells[index3d] >> 16 : Cells[index3d] & 0xffff;
    }

    /// <summary>Like the game's, it keeps its last chunk until Begin, and is for one thread.</summary>
    private sealed class Accessor(World world) : ICachingBlockAccessor
    {
        private ((int, int, int) Key, Chunk? Chunk)? last;
        private int thread;

        public int MapSizeY => Height;

        public bool LastChunkLoaded => last?.Chunk is not null;

        public void Begin() => (last, thread) = (null, Environment.CurrentManagedThreadId);

        public void Dispose() => thread = 0;

        public IWorldChunk? GetChunk(int chunkX, int chunkY, int chunkZ) =>
            world.chunks.GetValueOrDefault((chunkX, chunkY, chunkZ));

        public Block GetBlock(BlockPos pos, int layer)
        {
            Check.That(thread == Environment.CurrentManagedThreadId, "an accessor is read on the thread that began it");
            (int, int, int) key = (pos.X >> 5, pos.Y >> 5, pos.Z >> 5);
            if (last?.Key != key)
            {
                last = (key, world.chunks.GetValueOrDefault(key));
            }
            Block Layer(int own) => world.Blocks[last?.Chunk?.GetBlockId(IndexOf(pos), own) ?? 0];
            bool isIce = layer == BlockLayersAccess.MostSolid && Layer(BlockLayersAccess.Fluid) == world.Types.Ice;
            return isIce ? world.Types.Ice : Layer(layer);
        }
    }
}
