// A Hero whom the keys steer, as they do any PlayerPawn.
class Runner extends Hero;

event PlayerInput(float DeltaTime) { Super(PlayerPawn).PlayerInput(DeltaTime); }
event Possess() { GotoState('PlayerWalking'); }
function float Speed() { return VSize(Velocity * vect(1, 1, 0)); }
