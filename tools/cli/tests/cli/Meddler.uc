class Meddler extends Actor;

var bool bGuilty;
var int Ticks;

function int Twice(int N)
{
    return 2 * N;
}

function Meddle(Pawn Victim, int Amount)
{
    local int Left;

    // A comment and a blank line have no statement.
    Left = Twice(Amount);
    Victim.Health = Left;
    Log("meddled");
}

event Tick(float DeltaTime)
{
    local PlayerPawn Hero;

    Ticks++;
    if (bGuilty && Ticks == 40)
        foreach AllActors(class'PlayerPawn', Hero)
            Meddle(Hero, 7);
}

auto state Lurking
{
Begin:
    Sleep(1.0);
    Twice(1);
}
