using System.Collections.Concurrent;
using Vintagestory.API.Common;
using Vintagestory.API.MathTools;

namespace Tests;

/// <summary>The block types of one test's game. Air has the id 0.</summary>
internal sealed class Blocks
{
    public Blocks()
    {
        Air = Add(new Block());
        Rock = Add(new BlockGeneric { CollisionBoxes = [Box(1)] });
        Slab = Add(new Block { CollisionBoxes = [Box(0.5f), null] });
        Snow = Add(new Block { CollisionBoxes = [Box(0.125f)] });
        Fence = Add(new Block { CollisionBoxes = [Box(1.5f)], CanStep = false });
        Ice = Add(new Block { CollisionBoxes = [Box(1)] });
        Water = Add(new Liquid(5, 5));
        Lava = Add(new Liquid(99_999, 99_999));
        BoilingWater = Add(new Liquid(99_999, 5));
        Door = Add(new BlockGeneric { BlockBehaviors = [new DoorBehavior(this)] });
        Firepit = Add(new FirepitBlock(this));
        Faulty = Add(new FaultyBlock(this));
    }

    public List<Block> All { get; } = [];

    /// <summary>The state of the block entities: open doors, lit firepits, and blocks that throw.</summary>
    public ConcurrentDictionary<(int X, int Y, int Z), bool> Active { get; } = new();

    public Block Air { get; }
    public Block Rock { get; }
    public Block Slab { get; }
    public Block Snow { get; }
    public Block Fence { get; }
    public Block Ice { get; }
    public Block Water { get; }
    public Block Lava { get; }
    public Block BoilingWater { get; }
    /// <summary>Closed, it bars the way along x. It is two cells high.</summary>
    public Block Door { get; }
    public Block Firepit { get; }
    public Block Faulty { get; }

    private static Cuboidf Box(float height) => new() { X2 = 1, Y2 = height, Z2 = 1 };

    private bool IsActive(BlockPos pos) => Active.GetValueOrDefault((pos.X, pos.Y, pos.Z));

    private Block Add(Block block)
    {
        block.BlockId = All.Count;
        All.Add(block);
        return block;
    }

    private sealed class Liquid(float cost, float heatProofCost) : Block
    {
        public override bool IsLiquid() => true;

        public override float GetTraversalCost(BlockPos pos, EnumAICreatureType creatureType) =>
            creatureType == EnumAICreatureType.HeatProofCreature ? heatProofCost : cost;
    }

    private sealed class DoorBehavior(Blocks blocks) : StrongBlockBehavior
    {
        protected override Cuboidf[] BoxesAt(BlockPos pos) => blocks.IsActive(pos)
            ? [new Cuboidf { X2 = 1, Y2 = 2, Z2 = 0.125f }]
            : [new Cuboidf { X1 = 0.375f, X2 = 0.625f, Y2 = 2, Z2 = 1 }];
    }

    private sealed class FirepitBlock(Blocks blocks) : Block
    {
        public override float GetTraversalCost(BlockPos pos, EnumAICreatureType creatureType) =>
            blocks.IsActive(pos) ? 10_000 : 0;
    }

    private sealed class FaultyBlock(Blocks blocks) : Block
    {
        public override Cuboidf?[]? GetCollisionBoxes(IBlockAccessor blockAccessor, BlockPos pos) =>
            blocks.IsActive(pos) ? throw new InvalidOperationException("a {faulty} block") : null;
    }
}
