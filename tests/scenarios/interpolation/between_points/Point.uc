class Point extends InterpolationPoint;

event PreBeginPlay();
event BeginPlay();
event InterpolateEnd(Actor Other) { Log(Name @ "is left by" @ Other.Name); }
