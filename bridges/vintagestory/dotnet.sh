# shellcheck shell=bash
# Finds the .NET 10 SDK for the scripts that source this: in $dotnet_home, or else on the PATH.

dotnet_home=${STRATUM_DOTNET:-$HOME/.cache/stratum-host/dotnet}
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

has_dotnet() {
    if [ -x "$dotnet_home/lib/dotnet/dotnet" ]; then
        export DOTNET_ROOT=$dotnet_home/lib/dotnet PATH=$dotnet_home/lib/dotnet:$PATH
    fi
    [[ $(dotnet --list-sdks 2>/dev/null) =~ (^|$'\n')1[0-9]\. ]]
}
