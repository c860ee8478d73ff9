// Stays in the air when he is offered a ledge.
class Climber extends Hero;

var bool bMounted;

event Mount(vector Delta) { bMounted = true; }
