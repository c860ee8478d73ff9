class Sleeper extends Probe;

function Deafen() { Disable('Bump'); }

auto state Home {}
state Away {}
