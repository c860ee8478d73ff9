// Who a player is. Messages name their sender by it.
class PlayerReplicationInfo extends Info
	native;

var string PlayerName;
