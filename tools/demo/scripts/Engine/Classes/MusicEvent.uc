// Changes the player's music when triggered.
class MusicEvent extends Triggers;

var() Music Song; // The level's, if not set.
var() byte SongSection, CdTrack, PercentMusicVolume;
var() EMusicTransition Transition;
var() bool bSilence, bOnceOnly;
var() bool bPlayOnceOnly; // The song does not loop.
var() name TriggerToSendWhenDone;
var PlayerPawn Listener;

event Trigger(Actor Other, Pawn EventInstigator)
{
	foreach AllActors(class'PlayerPawn', Listener)
		if (Listener.Player != None)
			break;
	if (Listener == None)
		return;
	if (bOnceOnly)
		Disable('Trigger');
	if (Song == None)
		Song = Level.Song;
	if (bSilence)
		SongSection = 255;
	Listener.bDontLoopSong = bPlayOnceOnly;
	Listener.PercentMusicVolume = PercentMusicVolume;
	Listener.ClientSetMusic(Song, SongSection, CdTrack, Transition);
	if (TriggerToSendWhenDone != '')
		SetTimer(0.25, true);
}

event Timer()
{
	if (Listener.Transition == MTRAN_None && Listener.bSongFinished)
	{
		SetTimer(0, false);
		TriggerEvent(TriggerToSendWhenDone, self, Listener);
	}
}

defaultproperties
{
	bCollideActors=False
	CdTrack=255
	PercentMusicVolume=100
	Transition=MTRAN_Fade
}
