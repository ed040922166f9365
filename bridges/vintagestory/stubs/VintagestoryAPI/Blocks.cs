using Vintagestory.API.MathTools;

namespace Vintagestory.API.Common;

public enum EnumAICreatureType { Default, LandCreature, Humanoid, HeatProofCreature, SeaCreature }

public abstract class CollectibleObject
{
    public virtual bool IsLiquid() => false;
}

public class Block : CollectibleObject
{
    public int BlockId;
    public bool CanStep = true;
    public Cuboidf?[]? CollisionBoxes;
    public BlockBehavior[]? BlockBehaviors = [];

    public virtual Cuboidf?[]? GetCollisionBoxes(IBlockAccessor blockAccessor, BlockPos pos) => CollisionBoxes;

    public virtual float GetTraversalCost(BlockPos pos, EnumAICreatureType creatureType) =>
        creatureType == EnumAICreatureType.Humanoid ? 1 : 0;
}

public class BlockGeneric : Block
{
    public override Cuboidf?[]? GetCollisionBoxes(IBlockAccessor blockAccessor, BlockPos pos) =>
        BlockBehaviors?.OfType<StrongBlockBehavior>().FirstOrDefault()?.BoxesAt(pos) ?? CollisionBoxes;
}

public abstract class BlockBehavior;

public abstract class StrongBlockBehavior : BlockBehavior
{
    /// <summary>For the test double alone: the game's method has other parameters.</summary>
    protected internal abstract Cuboidf[] BoxesAt(BlockPos pos);
}

public static class BlockLayersAccess
{
    public const int Solid = 1;
    public const int Fluid = 2;
    public const int MostSolid = 4;
}

public interface IBlockAccessor
{
    int MapSizeY { get; }

    Block GetBlock(BlockPos pos, int layer);

    IWorldChunk? GetChunk(int chunkX, int chunkY, int chunkZ);
}

public interface ICachingBlockAccessor : IBlockAccessor
{
    bool LastChunkLoaded { get; }

    void Begin();

    void Dispose();
}

public interface IWorldChunk
{
    IChunkBlocks Data { get; }

    bool Disposed { get; }

    bool Unpack_ReadOnly();
}

public interface IChunkBlocks
{
    int GetBlockId(int index3d, int layer);
}

public interface IWorldAccessor
{
    IList<Block> Blocks { get; }

    long ElapsedMilliseconds { get; }

    ICachingBlockAccessor GetCachingBlockAccessor(bool synchronize, bool relight);
}
