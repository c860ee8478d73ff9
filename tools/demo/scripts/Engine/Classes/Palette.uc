// A texture's 256 colours. They are stored after its properties.
class Palette extends Object
	native;
