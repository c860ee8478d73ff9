// A place for the camera.
class Viewpoint extends Keypoint;
