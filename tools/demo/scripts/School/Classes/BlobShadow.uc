// A dark patch under its owner, for as long as the engine says that he is in view.
class BlobShadow extends Decal;

const LongestDrop = 600.0;

var bool bUpdated;

event Update(Actor L)
{
	local vector Extent;

	bUpdated = true;
	DetachDecal();
	Extent = Owner.GetRenderExtent();
	DrawScale = 1.5 * Owner.DrawScale * FMax(Extent.X, Extent.Y) / Texture.USize;
	SetLocation(Owner.Location);
	SetRotation(rot(16384, 0, 0));
	AttachDecal(LongestDrop, vect(1, 0, 0));
}

event Tick(float DeltaTime)
{
	if (Owner == None)
		Destroy();
	else if (!bUpdated)
		DetachDecal();
	bUpdated = false;
}

defaultproperties
{
	Texture=Texture'Folk.Shadow'
}
