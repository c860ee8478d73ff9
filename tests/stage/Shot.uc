// A projectile with no size and no block flags.
class Shot extends Projectile;

#include Reports.uci

event PreBeginPlay();
