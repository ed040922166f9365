using System.Runtime.CompilerServices;
using Vintagestory.API.Common;
using Vintagestory.API.Server;

namespace StratumPaths;

/// <summary>Starts and stops the mod, and serves its command. If it cannot start, the game searches as ever.</summary>
public sealed class StratumPathsMod : ModSystem, IDisposable
{
    private Log? log;
    private Service? service;
    /// <summary>Null if the file cannot be read, so that it is not overwritten.</summary>
    private Config? config;
    private string failure = "it has not started";

    public override bool ShouldLoad(EnumAppSide forSide) => forSide == EnumAppSide.Server;

    /// <summary>After the game's own systems, which fill their fields at 0.1.</summary>
    public override double ExecuteOrder() => 1.0;

    public override void StartServerSide(ICoreServerAPI api)
    {
        log = new Log(api.Logger);
        try
        {
            AddCommand(api);
            Start(api, log);
        }
        catch (Exception error)
        {
            Stop();
            failure = error.Message;
            log.Warning($"Not running, so the game's own search is used: {error}");
        }
    }

    public override void Dispose()
    {
        if (service is not null)
        {
            log?.Notification(Report());
        }
        Stop();
        base.Dispose();
    }

    private static string NameOf(Mode mode) => mode.ToString().ToLowerInvariant();

    // A member that the game lacks throws when its caller is compiled, which must be inside the try.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Start(ICoreServerAPI api, Log log)
    {
        (Mode mode, int maxColumns) = ReadConfig(api, log);
        if (!StratumAStar.OverridesTheGame)
        {
            throw new NotSupportedException("this game's AStar.FindPathAsWaypoints is not that of Vintage Story 1.22");
        }
        Library.Load();
        service = new Service(api, maxColumns, log);
        service.Attach();
        service.Mode = mode;
        log.Notification($"Mode {NameOf(mode)}, {service.Summary}. /stratumpaths shows its figures");
    }

    private void Stop()
    {
        try
        {
            service?.Dispose();
        }
        catch (Exception error)
        {
            log?.Error($"An exception while stopping: {error}");
        }
        service = null;
    }

    private (Mode, int MaxColumns) ReadConfig(ICoreServerAPI api, Log log)
    {
        Config defaults = new();
        try
        {
            config = api.LoadModConfig<Config>(Config.File);
            if (config is null)
            {
                api.StoreModConfig(config = defaults, Config.File);
            }
        }
        catch (Exception error)
        {
            log.Warning($"ModConfig/{Config.File} cannot be used, so the defaults hold: {error.Message}");
        }
        (string? name, int maxColumns) = ((config ?? defaults).Mode?.Trim(), (config ?? defaults).MaxColumns);
        Mode[] named = [.. Enum.GetValues<Mode>().Where(mode => NameOf(mode).Equals(name, StringComparison.OrdinalIgnoreCase))];
        if (named.Length == 0)
        {
            log.Warning($"ModConfig/{Config.File}: Mode must be shadow, on or off, not \"{name}\"; using shadow");
        }
        if (maxColumns is < 1 or > Config.MostColumns)
        {
            log.Warning($"ModConfig/{Config.File}: MaxColumns must be from 1 to {Config.MostColumns}, "
                + $"not {maxColumns}; using {defaults.MaxColumns}");
            maxColumns = defaults.MaxColumns;
        }
        return (named.FirstOrDefault(Mode.Shadow), maxColumns);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void AddCommand(ICoreServerAPI api)
    {
        IChatCommand command = api.ChatCommands.Create("stratumpaths")
            .WithDescription("Times, agreement and fallbacks of the path search")
            .RequiresPrivilege("controlserver")
            .HandleWith(_ => TextCommandResult.Success(Report()));

        void Add(string name, string description, Func<Service, string> run) => command
            .BeginSubCommand(name)
            .WithDescription(description)
            .HandleWith(_ => service is null ? TextCommandResult.Error(Report()) : TextCommandResult.Success(run(service)))
            .EndSubCommand();

        Add("status", "Show the figures", _ => Report());
        Add("reset", "Set the figures to zero", running =>
        {
            running.Statistics.Reset();
            return "The figures are reset";
        });
        Add("shadow", "Use the game's paths, and compare the mod's with them", running => Switch(api, running, Mode.Shadow));
        Add("on", "Use the mod's paths", running => Switch(api, running, Mode.On));
        Add("off", "Use the game's search alone", running => Switch(api, running, Mode.Off));
    }

    private string Switch(ICoreServerAPI api, Service running, Mode mode)
    {
        running.Mode = mode;
        try
        {
            Config kept = config ?? throw new InvalidDataException("it could not be read");
            kept.Mode = NameOf(mode);
            api.StoreModConfig(kept, Config.File);
            return $"Mode {NameOf(mode)}";
        }
        catch (Exception error)
        {
            return $"Mode {NameOf(mode)} until the server stops. {Config.File} is unchanged: {error.Message}";
        }
    }

    private string Report() => service is null
        ? $"Not running, so the game's own search is used: {failure}"
        : string.Join('\n', [$"Mode {NameOf(service.Mode)}, {service.Summary}", .. service.Statistics.Report()]);
}
