class Follower extends Probe;

function Breed() { Spawn(Class).Target = Target; }

event Tick(float DeltaTime) { Say(Target.Location.X); }
