class Restless extends Puppet;

event Tick(float DeltaTime) { Go('MoveTo', vect(2000, 0, 500)); }
