using Vintagestory.API.Common;

namespace Tests;

/// <summary>Random land, and random trips over it.</summary>
internal static class Terrain
{
    /// <summary>The land within this many cells of the edge stays flat.</summary>
    private const int Rim = 8;

    public static void Roughen(World world, Random random)
    {
        Blocks types = world.Types;
        (Block Block, int Bottom, int Top)[] features =
        [
            (types.Rock, 0, 0), (types.Rock, 0, 1), (types.Rock, 0, 3), (types.Rock, 2, 2), (types.Slab, 0, 0),
            (types.Snow, 0, 0), (types.Fence, 0, 0), (types.Air, -1, 4), (types.Air, -6, 4), (types.Water, -1, -1),
            (types.Water, -3, -1), (types.Lava, -1, -1), (types.Ice, -1, -1),
        ];
        for (int i = 0; i < 260; i++)
        {
            (Block block, int bottom, int top) = features[random.Next(features.Length)];
            (int x, int z) = (random.Next(Rim, World.Side - Rim - 4), random.Next(Rim, World.Side - Rim - 4));
            world.Fill(block, (x, bottom, z), (x + random.Next(5), top, z + random.Next(5)));
        }
    }

    public static void AwaitCopy(Game game) => Check.Eventually(() =>
    {
        for (int column = 0; column < 9; column++)
        {
            (int x, int z) = (column % 3 * 32, column / 3 * 32);
            new Trip((x, 0, z), (x, 0, z)).Ask(game);
        }
        return game.Command().Contains("9 columns copied", StringComparison.Ordinal);
    });

    /// <summary>From open ground, for a hare, a drifter or a wolf.</summary>
    public static Trip RandomTrip(World world, Random random)
    {
        (int X, int Y, int Z) from = OpenGround(world, random, (48, 0, 48), 40);
        (float width, float height, float step) = random.Next(3) switch
        {
            0 => (0.5f, 0.5f, 0.6f),
            1 => (0.6f, 1.3f, 1.1f),
            _ => (1.2f, 1f, 1.1f),
        };
        return new Trip(from, OpenGround(world, random, from, 24))
        {
            Width = width,
            Height = height,
            Step = step,
            SearchDepth = 3500,
            Tolerance = random.Next(2),
            FleeDistance = random.Next(8) == 0 ? 10 : -1,
        };
    }

    /// <summary>A cell amid three by three of plain ground, where any of the bodies can stand.</summary>
    private static (int, int, int) OpenGround(World world, Random random, (int X, int Y, int Z) near, int range)
    {
        ICachingBlockAccessor blocks = world.GetCachingBlockAccessor(false, false);
        blocks.Begin();
        while (true)
        {
            (int x, int z) = (near.X + random.Next(-range, range), near.Z + random.Next(-range, range));
            bool IsPlain(int i) => blocks.GetBlock(
                World.Pos(x - 1 + (i % 3), (i / 9) - 1, z - 1 + (i / 3 % 3)), BlockLayersAccess.Solid)
                == (i < 9 ? world.Types.Rock : world.Types.Air);
            if (Enumerable.Range(0, 27).All(IsPlain))
            {
                return (x, 0, z);
            }
        }
    }
}
