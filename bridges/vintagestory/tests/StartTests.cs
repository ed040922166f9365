using System.IO.Compression;
using System.Text.Json.Nodes;
using Vintagestory.API.Common;
using Vintagestory.API.Server;
using Vintagestory.Essentials;

namespace Tests;

internal static class StartTests
{
    private static readonly Trip Stroll = new((10, 0, 10), (20, 0, 10));

    public static void TheZipIsLaidOutAsTheGameNeeds()
    {
        using ZipArchive zip = ZipFile.OpenRead(Game.Zip);
        IEnumerable<string> names = zip.Entries.Select(entry => entry.FullName).Order(StringComparer.Ordinal);
        Check.Equal("LICENSE README.md StratumPaths.dll modinfo.json native/libstratum_paths.so", string.Join(' ', names));
        JsonNode? info = JsonNode.Parse(zip.Entries.Single(entry => entry.Name == "modinfo.json").Open());
        Check.Equal(
            "code stratumpaths server false",
            $"{info?["type"]} {info?["modid"]} {info?["side"]} {info?["requiredOnClient"]}");
    }

    public static void AFirstStartWritesTheConfigAndShadowsEverySearch()
    {
        using Game game = new Game().Start();
        Check.Contains(game.Config ?? "", "\"Mode\":\"shadow\"");
        Check.That(game.HasLogged("Mode shadow, 3 of 3 searches hooked"));
        foreach (AStar? search in game.Queue.Searches.Append(game.Main.astar))
        {
            Check.That(!Stroll.Ask(search).IsFromMod);
        }
        Check.Equal(3, game.Count("Searches in shadow"));
        game.Stop();
        Check.That(game.HasLogged("Searches in shadow: 3"));
    }

    public static void StratumsWorkersAreHookedEvenIfTheyComeLater()
    {
        using Game game = Game.In("on", extraWorkers: 2);
        Check.Contains(game.Command(), "5 of 5 searches hooked");
        ((StratumQueue)game.Queue).AddWorker(game);
        game.Land.TickListeners.ForEach(listener => listener(5));
        Stroll.AskUntilModAnswers(game);
        Check.Equal(5, game.Queue.Searches.Count(search => Stroll.Ask(search).IsFromMod));
    }

    public static void AnotherModsSearchIsLeftAlone()
    {
        using Game game = new();
        game.Start(new OtherMod(game));
        Check.That(game.Main.astar is OtherSearch);
        Check.That(game.HasLogged("astar holds another mod's search") && game.HasLogged("2 of 3 searches hooked"));
    }

    public static void ALibraryThatDoesNotLoadLeavesTheGameAsItWas()
    {
        foreach (Action<string> damage in new Action<string>[] { File.Delete, file => File.WriteAllText(file, "?") })
        {
            using Game game = new("""{"Mode": "on"}""");
            damage(Directory.GetFiles(Path.Combine(game.Folder, "native")).Single());
            game.Start();
            Check.That(game.HasLogged("Not running") && game.Main.astar?.GetType() == typeof(AStar));
            Check.Contains(game.Command("stratumpaths on"), "libstratum_paths.so");
        }
    }

    public static void AFaultyConfigIsNamedAndNotOverwritten()
    {
        using Game broken = new Game("{\"Mode\": on").Start();
        Check.That(broken.HasLogged("stratumpaths.json cannot be used") && broken.HasLogged("Mode shadow"));
        Check.Contains(broken.Command("stratumpaths on"), "until the server stops");
        Check.Equal("{\"Mode\": on", broken.Config);

        using Game wrong = new Game("""{"Mode": "fast", "MaxColumns": 0}""").Start();
        Check.That(wrong.HasLogged("Mode must be shadow, on or off, not \"fast\"; using shadow"));
        Check.That(wrong.HasLogged("MaxColumns must be from 1 to 65536, not 0"));
    }

    public static void TheCommandSwitchesTheModeAndKeepsIt()
    {
        using Game game = Game.In(" OFF ");
        Check.Equal(9, Stroll.Ask(game).Points.Count);
        Check.Contains(game.Command(), "Mode off, 3 of 3 searches hooked, 0 columns copied\nAgreement: none");
        game.Command("stratumpaths on");
        Stroll.AskUntilModAnswers(game);
        Check.Contains(game.Config ?? "", "\"Mode\":\"on\"");
        Check.Equal(1, game.Count("Answered by the mod"));
        game.Command("stratumpaths reset");
        Check.Equal(0, game.Count("Answered by the mod"));
        game.Command("stratumpaths shadow");
        Check.That(!Stroll.Ask(game).IsFromMod);
    }

    private sealed class OtherSearch(ICoreServerAPI api) : AStar(api);

    private sealed class OtherMod(Game game) : ModSystem
    {
        public override void StartServerSide(ICoreServerAPI api) => game.Main.astar = new OtherSearch(api);
    }
}

/// <summary>Run with a VSEssentials whose search has other parameters.</summary>
internal static class OlderGameTests
{
    public static void AnOverrideThatWouldNeverBeCalledIsReported()
    {
        using Game game = new Game().Start();
        Check.That(game.HasLogged("is not that of Vintage Story 1.22") && game.Main.astar?.GetType() == typeof(AStar));
        Check.Contains(game.Command(), "Not running");
    }
}
