// The viewpoint from which backdrop surfaces show the sky.
class SkyZoneInfo extends ZoneInfo
	native;
