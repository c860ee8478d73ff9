// Does nothing, as most of a map's actors do.
class Marker extends Keypoint;
