class Tester extends Hero;

event PlayerInput(float DeltaTime) { Log(aBaseX @ aMouseX @ aUp); }

exec function Jump(optional float F) { Log("Jump"); }
