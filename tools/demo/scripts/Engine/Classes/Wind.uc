// Blows particles about.
class Wind extends Actor
	native;

var() float WindSpeed;
var() byte WindRadius; // Its square is the reach.
var() byte WindRadiusInner, WindFluctuation, WindFlucPeriod;
var() ELightSource WindSource;
var() bool bPermeating; // Walls do not stop it.
var vector Fluc, FlucVel;

native(425) final function vector GetWind(vector Loc);

defaultproperties
{
	bHidden=True
	bDirectional=True
	WindSpeed=100
	WindRadius=32
	WindFlucPeriod=32
}
