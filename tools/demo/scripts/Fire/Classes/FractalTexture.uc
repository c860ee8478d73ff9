// A texture whose texels the engine computes.
class FractalTexture extends Texture
	abstract
	native;
