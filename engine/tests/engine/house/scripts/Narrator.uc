// The console keeps one, as HP1's story book does, and goes on using it in later levels.
class Narrator extends Actor;

var string Line;

function string Tell() { return Line @ Narrator(Owner).Line @ int(Owner.Location.X); }
