using System.Collections.Concurrent;
using System.Globalization;
using System.IO.Compression;
using System.Runtime.Loader;
using System.Text.Json;
using Vintagestory.API.Common;
using Vintagestory.API.Server;
using Vintagestory.Essentials;

namespace Tests;

/// <summary>A test double of the server, which loads the mod's zip as the game does.</summary>
internal sealed class Game : ICoreServerAPI, IModLoader, ILogger, IChatCommandApi, IDisposable
{
    private static readonly JsonSerializerOptions Json = new() { IncludeFields = true };

    private readonly Dictionary<string, OnCommandDelegate> commands = [];
    private readonly List<ModSystem> systems;

    /// <summary>With no extra workers it is the plain game, and else a Stratum server.</summary>
    public Game(string? config = null, int extraWorkers = 0)
    {
        Config = config;
        Queue = extraWorkers == 0 ? new GameQueue() : new StratumQueue(extraWorkers);
        systems = [Main, Queue];
        ZipFile.ExtractToDirectory(Zip, Folder);
    }

    public static string Zip { get; set; } = "";

    /// <summary>Where the zip is unpacked.</summary>
    public string Folder { get; } = Directory.CreateTempSubdirectory("stratumpaths").FullName;

    /// <summary>The text of the mod's config file, if there is one.</summary>
    public string? Config { get; private set; }

    public World Land { get; } = new();

    public PathfindSystem Main { get; } = new();

    public GameQueue Queue { get; }

    public ConcurrentQueue<string> Log { get; } = new();

    ILogger ICoreAPI.Logger => this;

    IModLoader ICoreAPI.ModLoader => this;

    IChatCommandApi ICoreAPI.ChatCommands => this;

    IServerEventAPI ICoreServerAPI.Event => Land;

    IServerWorldAccessor ICoreServerAPI.World => Land;

    public static Game In(string mode, int extraWorkers = 0)
    {
        Game game = new Game($$"""{"Mode": "{{mode}}"}""", extraWorkers).Start();
        Check.Contains(game.Command(), "searches hooked");
        return game;
    }

    public Game Start(params ModSystem[] otherMods)
    {
        AssemblyLoadContext context = new(Folder);
        IEnumerable<ModSystem> mods = Directory.GetFiles(Folder, "*.dll")
            .SelectMany(file => context.LoadFromAssemblyPath(file).GetTypes())
            .Where(type => type.IsSubclassOf(typeof(ModSystem)))
            .Select(Activator.CreateInstance).Cast<ModSystem>();
        // The mod comes first among equals, so it must ask for its later turn.
        systems.InsertRange(0, mods.Where(mod => mod.ShouldLoad(EnumAppSide.Server)));
        systems.AddRange(otherMods);
        foreach (ModSystem system in systems.OrderBy(system => system.ExecuteOrder()))
        {
            system.StartServerSide(this);
        }
        return this;
    }

    public void Stop()
    {
        systems.ForEach(system => system.Dispose());
        systems.Clear();
    }

    public void Dispose()
    {
        Stop();
        Directory.Delete(Folder, recursive: true);
    }

    public string Command(string line = "stratumpaths") => commands[line](new TextCommandCallingArgs()).StatusMessage;

    /// <summary>The number after some words in the mod's report, or 0 if it lacks them.</summary>
    public int Count(string words) => Command().Split($"{words}: ") is [_, string rest, ..]
        ? int.Parse([.. rest.TakeWhile(char.IsAsciiDigit)], CultureInfo.InvariantCulture)
        : 0;

    public bool HasLogged(string text) => Log.Any(line => line.Contains(text, StringComparison.Ordinal));

    T? ICoreAPICommon.LoadModConfig<T>(string filename) where T : default =>
        Config is null ? default : JsonSerializer.Deserialize<T>(Config, Json);

    void ICoreAPICommon.StoreModConfig<T>(T jsonSerializeableData, string filename) =>
        Config = JsonSerializer.Serialize(jsonSerializeableData, Json);

    T? IModLoader.GetModSystem<T>(bool withInheritance) where T : class => systems.OfType<T>().FirstOrDefault();

    void ILogger.Notification(string format, params object[] args) => Write("Notification", format, args);

    void ILogger.Warning(string format, params object[] args) => Write("Warning", format, args);

    void ILogger.Error(string format, params object[] args) => Write("Error", format, args);

    IChatCommand IChatCommandApi.Create(string name) => new ChatCommand(commands, name, null);

    private void Write(string level, string format, object[] args) =>
        Log.Enqueue($"{level}: {string.Format(CultureInfo.InvariantCulture, format, args)}");

    private sealed class ChatCommand(Dictionary<string, OnCommandDelegate> all, string line, ChatCommand? parent)
        : IChatCommand
    {
        private string? privilege;

        public IChatCommand WithDescription(string description) => this;

        public IChatCommand RequiresPrivilege(string privilege)
        {
            this.privilege = privilege;
            return this;
        }

        public IChatCommand BeginSubCommand(string name) => new ChatCommand(all, $"{line} {name}", this);

        public IChatCommand EndSubCommand() => parent ?? throw new InvalidOperationException("no subcommand is open");

        public IChatCommand HandleWith(OnCommandDelegate handler)
        {
            Check.That((parent ?? this).privilege == "controlserver", "only operators may run the command");
            all.Add(line, handler);
            return this;
        }
    }
}

internal class GameQueue : PathfindingAsync
{
    public virtual IEnumerable<AStar?> Searches => [astar_offthread, astar_mainthread];
}

internal sealed class StratumQueue(int workers) : GameQueue
{
    private readonly List<Worker> stratumExtraWorkers = [];

    public override IEnumerable<AStar?> Searches => [.. base.Searches, .. stratumExtraWorkers.Select(one => one.Astar)];

    public override void StartServerSide(ICoreServerAPI api)
    {
        base.StartServerSide(api);
        for (int i = 0; i < workers; i++)
        {
            AddWorker(api);
        }
    }

    public void AddWorker(ICoreServerAPI api) => stratumExtraWorkers.Add(new Worker { Astar = new AStar(api) });

    private sealed class Worker
    {
        public AStar? Astar;
    }
}
