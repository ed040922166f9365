using Vintagestory.Essentials;

namespace Tests;

internal static class ShadowTests
{
    public static void CreaturesGetExactlyWhatThePlainGameGives()
    {
        using Game game = Game.In("shadow");
        Random random = new(7);
        Terrain.Roughen(game.Land, random);
        Terrain.AwaitCopy(game);
        game.Command("stratumpaths reset");
        // Both draw the same offsets, since neither has searched yet.
        (AStar plain, AStar? hooked) = (new AStar(game), game.Queue.Searches.First());
        for (int i = 0; i < 100; i++)
        {
            Trip trip = Terrain.RandomTrip(game.Land, random);
            (Reply expected, Reply found) = (trip.Ask(plain), trip.Ask(hooked));
            Check.That(expected.Waypoints is null == found.Waypoints is null && expected.Points.SequenceEqual(found.Points));
        }
        Check.That(game.Count("Searches in shadow") == 100 && game.Count("similar paths") > 40, game.Command());
    }

    public static void EachDifferenceIsCountedByItsKind()
    {
        using Game game = Game.In("shadow");
        Blocks types = game.Land.Types;
        game.Land.Fill(types.Slab, (10, 0, 10), (14, 0, 14));
        game.Land.Fill(types.Rock, (20, 0, 20), (22, 3, 22));
        game.Land.Fill(types.Air, (21, 0, 21), (21, 3, 21));
        game.Land.Fill(types.Slab, (40, 0, 2), (40, 0, 30));
        Terrain.AwaitCopy(game);
        foreach ((Trip trip, string kind) in new[]
        {
            (new Trip((2, 0, 2), (20, 0, 2)), "similar paths"),
            (new Trip((36, 0, 16), (44, 0, 16)) { Step = 0.6f }, "ours has fewer steps"),
            (new Trip((21, 0, 21), (2, 0, 2)), "neither has a path"),
            (new Trip((2, 0, 2), (12, 0, 12)) { Step = 0.6f, SearchDepth = 20_000 }, "only ours, by the move rules"),
            (new Trip((2, 0, 2), (12, 0, 12)) { Step = 0.6f, SearchDepth = 500 }, "the game's budget ran out"),
            (new Trip((2, 0, 21), (21, 0, 21)) { Tolerance = 2 }, "only the game's, by the move rules"),
        })
        {
            game.Command("stratumpaths reset");
            trip.Ask(game);
            Check.That(game.Count(kind) == 1, $"{kind}: {game.Command()}");
        }
    }
}
