using Vintagestory.API.Common;

namespace Vintagestory.API.Server;

public interface ICoreServerAPI : ICoreAPI
{
    IServerEventAPI Event { get; }

    IServerWorldAccessor World { get; }
}

public interface IServerEventAPI : IEventAPI
{
    event ChunkColumnUnloadDelegate ChunkColumnUnloaded;
}

public interface IServerWorldAccessor : IWorldAccessor;
