class Viewer extends Probe;

function Look() { Log(Target.PhysAlpha @ Target.PhysRate @ Mover(Target).PhysAlpha @ Target.Location.Z); }
