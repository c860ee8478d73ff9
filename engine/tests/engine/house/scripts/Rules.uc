class Rules extends GameInfo;

var int Logins, PostLogins;

event PlayerPawn Login(string Portal, string Options, out string Error, class<PlayerPawn> SpawnClass)
{
	Logins++;
	return Super.Login(Portal, Options, Error, SpawnClass);
}

event PostLogin(PlayerPawn NewPlayer) { PostLogins++; Super.PostLogin(NewPlayer); }
