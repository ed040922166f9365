using Vintagestory.API.MathTools;
using Vintagestory.API.Server;

namespace Vintagestory.API.Common;

public enum EnumAppSide { Server = 1, Client = 2, Universal = 3 }

public enum EnumChunkDirtyReason { NewlyCreated, NewlyLoaded, MarkedDirty }

public delegate void ChunkDirtyDelegate(Vec3i chunkCoord, IWorldChunk chunk, EnumChunkDirtyReason reason);

public delegate void ChunkColumnUnloadDelegate(Vec3i chunkCoord);

public delegate TextCommandResult OnCommandDelegate(TextCommandCallingArgs args);

public abstract class ModSystem
{
    public virtual bool ShouldLoad(EnumAppSide forSide) => true;

    public virtual double ExecuteOrder() => 0.1;

    public virtual void StartServerSide(ICoreServerAPI api) { }

    public virtual void Dispose() { }
}

public interface ICoreAPICommon
{
    T? LoadModConfig<T>(string filename);

    void StoreModConfig<T>(T jsonSerializeableData, string filename);
}

public interface ICoreAPI : ICoreAPICommon
{
    ILogger Logger { get; }

    IModLoader ModLoader { get; }

    IChatCommandApi ChatCommands { get; }
}

public interface IModLoader
{
    T? GetModSystem<T>(bool withInheritance = true) where T : ModSystem;
}

public interface ILogger
{
    void Notification(string format, params object[] args);

    void Warning(string format, params object[] args);

    void Error(string format, params object[] args);
}

public interface IEventAPI
{
    event ChunkDirtyDelegate ChunkDirty;

    long RegisterGameTickListener(Action<float> onGameTick, int millisecondInterval, int initialDelayOffsetMs = 0);
}

public interface IChatCommandApi
{
    IChatCommand Create(string name);
}

public interface IChatCommand
{
    IChatCommand WithDescription(string description);

    IChatCommand RequiresPrivilege(string privilege);

    IChatCommand BeginSubCommand(string name);

    IChatCommand EndSubCommand();

    IChatCommand HandleWith(OnCommandDelegate handler);
}

public class TextCommandCallingArgs;

public class TextCommandResult
{
    public string StatusMessage = "";

    public static TextCommandResult Success(string message = "", object? data = null) =>
        new() { StatusMessage = message };

    public static TextCommandResult Error(string message, string errorCode = "") =>
        new() { StatusMessage = message };
}
