class Caller extends Probe;

auto state Calling
{
Begin:
	TriggerEvent('cellardoor', self, None);
	Sleep(0.25);
	Say("resumes");
}
