// A shape of polygons: a piece from which the level was carved or, as a Mover, a part that moves.
class Brush extends Actor
	native;

var() enum ECsgOper { CSG_Active, CSG_Add, CSG_Subtract, CSG_Intersect, CSG_Deintersect } CsgOper;
var() scale MainScale, PostScale;
var scale TempScale;
var vector PostPivot;
var() int PolyFlags;

defaultproperties
{
	bStatic=True
	bNoDelete=True
	bFixedRotationDir=True
	DrawType=DT_Brush
	MainScale=(Scale=(X=1,Y=1,Z=1))
	PostScale=(Scale=(X=1,Y=1,Z=1))
	TempScale=(Scale=(X=1,Y=1,Z=1))
}
