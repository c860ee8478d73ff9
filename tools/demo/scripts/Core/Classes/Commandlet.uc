// A program that runs from the command line, with no level.
class Commandlet extends Object
	abstract
	transient
	native;

var localized string HelpCmd, HelpOneLiner, HelpUsage, HelpWebLink;
var localized string HelpParm[16], HelpDesc[16];
var bool LogToStdout, IsServer, IsClient, IsEditor, LazyLoad, ShowErrorCount, ShowBanner;

// Returns the exit status.
native event int Main(string Parms);

defaultproperties
{
	LogToStdout=True
	IsServer=True
	IsClient=True
}
