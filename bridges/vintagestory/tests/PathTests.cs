using Vintagestory.API.Common;

namespace Tests;

internal static class PathTests
{
    public static void WaypointsLeaveOutTheStartAndTheFirstStep()
    {
        using Game game = Game.In("on");
        Trip trip = new((10, 0, 10), (14, 0, 10));
        Reply reply = trip.AskUntilModAnswers(game);
        Check.That(reply.Points.SequenceEqual([(12.5, 0, 10.5), (13.5, 0, 10.5), (14.5, 0, 10.5)]));
        Check.That(!ReferenceEquals(reply.Waypoints, trip.Ask(game).Waypoints), "each list is fresh");
        Check.Equal(2, (trip with { Tolerance = 1 }).Ask(game).Points.Count);
        foreach (int x in new[] { 10, 11 })
        {
            Check.That((trip with { To = (x, 0, 10) }).Ask(game) is { IsFromMod: true, Waypoints: [] });
        }
    }

    public static void TheFirstStepStaysWhereTheCornerCannotBeCut()
    {
        using Game game = Game.In("on");
        game.Land.Fill(game.Land.Types.Rock, (10, 0, 11), (10, 2, 11));
        Reply reply = new Trip((10, 0, 10), (11, 0, 11)).AskUntilModAnswers(game);
        Check.That(reply.Points.SequenceEqual([(11.5, 0, 10.5), (11.5, 0, 11.5)]));
    }

    public static void AFlightEndsJustBeyondItsDistanceFromTheStart()
    {
        using Game game = Game.In("on");
        Trip flight = new((48, 0, 48), (45, 0, 48)) { FleeDistance = 8 };
        (double x, _, double z) = flight.AskUntilModAnswers(game).Points[^1];
        Check.That(x > 52 && double.Hypot(x - 48.5, z - 48.5) is > 8 and < 9.5, $"it ends at {x}, {z}");
        Check.That((flight with { FleeDistance = 0.5f }).Ask(game) is { IsFromMod: true, Waypoints: [_] });
    }

    public static void EachLayerAndCostOfTheGameCounts()
    {
        using Game game = Game.In("on");
        Blocks types = game.Land.Types;
        Trip across = new((10, 0, 16), (20, 0, 16));
        bool Crosses(Block block, Trip trip)
        {
            game.Land.Fill(block, (15, -1, 10), (15, -1, 22));
            return trip.AskUntilModAnswers(game).Passes(15, 16);
        }
        Check.That(Crosses(types.Ice, across));
        Check.That(!Crosses(types.Lava, across with { Type = EnumAICreatureType.HeatProofCreature }));
        Check.That(!Crosses(types.BoilingWater, across));
        Check.That(Crosses(types.BoilingWater, across with { Type = EnumAICreatureType.HeatProofCreature }));
        Check.That(Crosses(types.Water, across));
        Check.That(!Crosses(types.Fence, across with { Step = 3 }));
    }

    public static void WhatIsUncertainGoesToTheGame()
    {
        using Game game = Game.In("on");
        Trip trip = new((10, 0, 10), (20, 0, 10));
        trip.AskUntilModAnswers(game);
        foreach ((Trip other, string reason) in new[]
        {
            (trip with { Dimension = 1 }, "another dimension"),
            (trip with { Type = EnumAICreatureType.Humanoid }, "humanoid or sea creature"),
            (trip with { Type = EnumAICreatureType.SeaCreature }, "humanoid or sea creature"),
            (trip with { Width = 9 }, "unusual request"),
            (trip with { Step = float.NaN }, "unusual request"),
            (trip with { SearchDepth = 0 }, "unusual request"),
            (trip with { From = (10, -3, 10) }, "start inside blocks"),
            (trip with { To = (20, -3, 10), SearchDepth = 100 }, "no path in the copy"),
        })
        {
            game.Command("stratumpaths reset");
            Check.That(!other.Ask(game).IsFromMod && game.Count(reason) == 1, $"{reason}: {game.Command()}");
        }
    }

    public static void TheTraverserWalksEveryPathOnBrokenGround()
    {
        for (int seed = 1; seed <= 3; seed++)
        {
            using Game game = Game.In("on");
            Random random = new(seed);
            Terrain.Roughen(game.Land, random);
            Terrain.AwaitCopy(game);
            game.Command("stratumpaths reset");
            int walked = 0;
            for (int i = 0; i < 200; i++)
            {
                Trip trip = Terrain.RandomTrip(game.Land, random);
                if (trip.Ask(game) is { IsFromMod: true, Waypoints: { } waypoints } reply)
                {
                    string? fault = new Traverser(game.Land, trip).Follow(waypoints);
                    Check.That(fault is null, $"seed {seed}, {trip}: {fault}, on {string.Join(' ', reply.Points)}");
                    Check.That(
                        reply.Points.Zip(reply.Points.Skip(1))
                            .All(step => double.Hypot(step.First.X - step.Second.X, step.First.Z - step.Second.Z) < 1.5),
                        "waypoints are one cell apart");
                    walked++;
                }
            }
            Check.That(walked > 100 && game.Count("failed the live check") == 0, $"seed {seed}: {game.Command()}");
        }
    }
}
