using System.Reflection;
using Vintagestory.API.Common;
using Vintagestory.API.MathTools;

namespace StratumPaths;

/// <summary>What a move costs beyond its length, for most animals and for the heat-proof.</summary>
internal readonly record struct Costs(double Land, double HeatProof)
{
    /// <summary>The game crosses such a block, a burning firepit for one, only as a last resort.</summary>
    public const double LastResort = 10_000;
    public const double Impassable = 2 * LastResort;

    public double For(Body body) => body.IsHeatProof ? HeatProof : Land;
}

/// <summary>All that a search needs to know of one cell's two layers.</summary>
internal sealed record Shape(Box[] Boxes, bool IsSteppable, Costs FloorCosts, Costs? LiquidCosts)
{
    public bool IsAir { get; } = Boxes.Length == 0 && FloorCosts == default && LiquidCosts is null;

    public bool Equals(Shape? other) =>
        other is not null && Boxes.AsSpan().SequenceEqual(other.Boxes)
        && (IsSteppable, FloorCosts, LiquidCosts) == (other.IsSteppable, other.FloorCosts, other.LiquidCosts);

    public override int GetHashCode() =>
        Boxes.Aggregate(HashCode.Combine(IsSteppable, FloorCosts, LiquidCosts), HashCode.Combine);
}

/// <summary>Gives the game's blocks their shapes. An instance belongs to one thread.</summary>
internal sealed class Shapes(ICachingBlockAccessor accessor)
{
    /// <summary>For each pair of layers that has been seen: its shape, or null if that varies by cell.</summary>
    private readonly Dictionary<long, Shape?> known = [];
    private readonly BlockPos position = new(0, 0, 0, 0);

    /// <summary>The shape that a cell has now, or null if its chunk is not loaded.</summary>
    public Shape? Read(Cell cell)
    {
        MoveTo(cell);
        Block solid = accessor.GetBlock(position, BlockLayersAccess.Solid);
        Block fluid = accessor.GetBlock(position, BlockLayersAccess.Fluid);
        return accessor.LastChunkLoaded ? Of(solid, fluid, cell, out _) : null;
    }

    /// <summary>A shape that varies may differ between cells of the same blocks, and change unannounced.</summary>
    public Shape Of(Block solid, Block fluid, Cell cell, out bool varies)
    {
        long key = ((long)fluid.BlockId << 24) + solid.BlockId;
        if (!known.TryGetValue(key, out Shape? shape))
        {
            known[key] = shape = Varies(Colliding(solid, fluid)) ? null : Ask(solid, fluid, cell);
        }
        varies = shape is null;
        return shape ?? Ask(solid, fluid, cell);
    }

    /// <summary>Ice lies in the fluid layer, and collides in place of the solid one.</summary>
    private static Block Colliding(Block solid, Block fluid) =>
        fluid.BlockId != 0 && !fluid.IsLiquid() ? fluid : solid;

    private static bool Varies(Block block)
    {
        Type? Owner(string method, params Type[] parameters) => block.GetType()
            .GetMethod(method, BindingFlags.Public | BindingFlags.Instance, parameters)?.DeclaringType;

        Type? ofBoxes = Owner(nameof(Block.GetCollisionBoxes), typeof(IBlockAccessor), typeof(BlockPos));
        Type? ofCost = Owner(nameof(Block.GetTraversalCost), typeof(BlockPos), typeof(EnumAICreatureType));
        bool isStrong = block.BlockBehaviors?.OfType<StrongBlockBehavior>().Any() ?? false;
        bool IsPlain(Type? owner) => owner == typeof(Block) || (owner == typeof(BlockGeneric) && !isStrong);
        return !IsPlain(ofBoxes) || !IsPlain(ofCost);
    }

    private Shape Ask(Block solid, Block fluid, Cell cell)
    {
        Block block = Colliding(solid, fluid);
        MoveTo(cell);
        Box[] boxes = [.. (block.GetCollisionBoxes(accessor, position) ?? []).OfType<Cuboidf>()
            .Select(box => new Box(box.X1, box.Y1, box.Z1, box.X2, box.Y2, box.Z2))
            .Where(box => box.X1 < box.X2 && box.Y1 < box.Y2 && box.Z1 < box.Z2)];
        Costs floor = CostsOf(block, cell);
        if (boxes.Length == 0)
        {
            // The game charges nothing for a plant that a body stands in. Fire still counts.
            static double IfDangerous(double cost) => cost >= Costs.LastResort ? cost : 0;
            floor = new Costs(IfDangerous(floor.Land), IfDangerous(floor.HeatProof));
        }
        return new Shape(boxes, block.CanStep, floor, fluid.IsLiquid() ? CostsOf(fluid, cell) : null);
    }

    /// <summary>
    /// The library has no negative costs, so a fast road costs as much as plain ground. A last resort
    /// is left to the game: a path past a fire that is only dear would brush its corner.
    /// </summary>
    private Costs CostsOf(Block block, Cell cell)
    {
        double For(EnumAICreatureType type)
        {
            MoveTo(cell);
            double cost = double.MaxNumber(block.GetTraversalCost(position, type), 0);
            return cost >= Costs.LastResort ? Costs.Impassable : cost;
        }
        return new Costs(For(EnumAICreatureType.LandCreature), For(EnumAICreatureType.HeatProofCreature));
    }

    /// <summary>Set anew for each call, since a block may move the position that it is given.</summary>
    private void MoveTo(Cell cell) => (position.X, position.Y, position.Z) = (cell.X, cell.Y, cell.Z);
}
