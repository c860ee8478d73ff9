// Match statistics for network play. A game for one player has no use for them.
class StatLog extends Info
	native;

native final function ExecuteLocalLogBatcher();
native final function ExecuteSilentLogBatcher();
native static final function BatchLocal();
native final function ExecuteWorldLogBatcher();
native static function BrowseRelativeLocalURL(string URL);
native final function InitialCheck(GameInfo Game);
native final function LogMutator(Mutator M);
native static function GetPlayerChecksum(PlayerPawn P, out string Checksum);
native final function string GetGMTRef();
native final function string GetMapFileName();
