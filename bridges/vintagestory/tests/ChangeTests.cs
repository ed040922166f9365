namespace Tests;

/// <summary>The game's time stands still unless a test advances it, so the mod re-reads nothing by itself.</summary>
internal static class ChangeTests
{
    private static readonly Trip Across = new((10, 0, 16), (20, 0, 16));

    public static void AnEditIsSeenByTheVeryNextSearch()
    {
        using Game game = Game.In("on");
        for (int round = 0; round < 3; round++)
        {
            Check.That(Across.AskUntilModAnswers(game).Passes(15, 16));
            game.Land.Fill(game.Land.Types.Rock, (15, 0, 10), (15, 3, 22));
            Check.That(Across.Ask(game) is { Waypoints: not null } around && !around.Passes(15, 16));
            Check.That(!Across.AskUntilModAnswers(game).Passes(15, 16));
            game.Land.Fill(game.Land.Types.Air, (15, 0, 10), (15, 3, 22));
        }
        Check.Equal(0, game.Count("failed the live check"));
    }

    public static void ADoorThatClosesWithNoEventIsNeverWalkedThrough()
    {
        using Game game = WithWallAndDoor(isOpen: true);
        Check.That(Across.AskUntilModAnswers(game).Passes(15, 16));
        game.Land.SetActive(15, 0, 16, false);
        Check.That(Across.Ask(game) is { IsFromMod: false } && game.Count("failed the live check") == 1);
        Check.That(!Across.AskUntilModAnswers(game).Passes(15, 16));
    }

    public static void ADoorThatOpensWithNoEventIsUsedWithinASecond()
    {
        using Game game = WithWallAndDoor(isOpen: false);
        Check.That(!Across.AskUntilModAnswers(game).Passes(15, 16));
        game.Land.SetActive(15, 0, 16, true);
        game.Land.Advance(1000);
        Across.AskUntilModAnswers(game, reply => reply.Passes(15, 16));
    }

    public static void APenThatOpensWithNoEventIsNotCalledClosed()
    {
        using Game game = Game.In("on");
        game.Land.Fill(game.Land.Types.Rock, (8, 0, 14), (12, 3, 18));
        game.Land.Fill(game.Land.Types.Air, (9, 0, 15), (11, 3, 17));
        Check.Eventually(() => Across.Ask(game).Waypoints is null && game.Count("no path in the copy") > 0);
        game.Land.Fill(game.Land.Types.Air, (12, 0, 15), (12, 3, 17), announces: false);
        Check.That(Across.Ask(game) is { IsFromMod: false, Waypoints: not null });
        game.Land.Advance(60_000);
        Across.AskUntilModAnswers(game);
    }

    public static void AFloorThatGoesOrAFireThatIsLitWithNoEventFailsTheLiveCheck()
    {
        using Game game = Game.In("on");
        game.Land.Fill(game.Land.Types.Firepit, (13, 0, 16), (13, 0, 16));
        Check.That(Across.AskUntilModAnswers(game).Passes(13, 16));
        game.Land.SetActive(13, 0, 16, true);
        Check.That(!Across.Ask(game).IsFromMod);
        Check.That(!Across.AskUntilModAnswers(game).Passes(13, 16));

        game.Land.Fill(game.Land.Types.Air, (17, -9, 12), (17, -1, 20), announces: false);
        Check.That(!Across.Ask(game).IsFromMod);
        Check.That(Across.AskUntilModAnswers(game).Points.TrueForAll(at => (int)at.X != 17 || at.Z is < 12 or > 21));
    }

    public static void NoPathLeadsThroughAChunkThatHasUnloaded()
    {
        foreach (bool announces in new[] { true, false })
        {
            using Game game = Game.In("on");
            Trip far = new((20, 0, 48), (76, 0, 48));
            Terrain.AwaitCopy(game);
            Check.That(far.AskUntilModAnswers(game).Passes(48, 48));
            game.Land.Unload(48, 48, announces);
            Check.That(!far.Ask(game).Passes(48, 48));
            Check.That(!far.AskUntilModAnswers(game).Passes(48, 48));
            Check.Contains(game.Command(), "8 columns copied");

            game.Land.Load(48, 48);
            game.Land.Advance(1000);
            far.AskUntilModAnswers(game, reply => reply.Passes(48, 48));
            Check.Equal(0, game.Count("Exceptions"));
        }
    }

    public static void TheCopyIsBoundedAndIdleLandIsForgotten()
    {
        using Game game = new Game("""{"Mode": "on", "MaxColumns": 1}""").Start();
        Trip elsewhere = new((70, 0, 70), (80, 0, 70));
        Across.AskUntilModAnswers(game);
        Check.That(!elsewhere.Ask(game).IsFromMod);
        game.Land.Advance(11_000);
        elsewhere.AskUntilModAnswers(game);
        Check.Contains(game.Command(), " 1 columns copied");
        game.Land.Advance(121_000);
        Check.Eventually(() => game.Command().Contains(" 0 columns copied", StringComparison.Ordinal));
    }

    public static void ABlockThatThrowsTakesNothingDown()
    {
        using Game game = Game.In("on");
        game.Land.Fill(game.Land.Types.Faulty, (15, 0, 16), (15, 0, 16));
        Across.AskUntilModAnswers(game);
        game.Land.SetActive(15, 0, 16, true);
        game.Land.Advance(1000);
        Check.Eventually(() => game.HasLogged("An exception in copying land"));
        for (int i = 0; i < 10; i++)
        {
            Check.That(Across.Ask(game) is { IsFromMod: false, Waypoints: null });
        }
        Check.Equal(5, game.Log.Count(line => line.Contains("a {faulty} block", StringComparison.Ordinal)));
        game.Land.SetActive(15, 0, 16, false);
        Across.AskUntilModAnswers(game);
    }

    private static Game WithWallAndDoor(bool isOpen)
    {
        Game game = Game.In("on");
        game.Land.Fill(game.Land.Types.Rock, (15, 0, 10), (15, 3, 22));
        game.Land.Fill(game.Land.Types.Air, (15, 0, 16), (15, 1, 16));
        game.Land.Fill(game.Land.Types.Door, (15, 0, 16), (15, 0, 16));
        game.Land.SetActive(15, 0, 16, isOpen);
        return game;
    }
}
