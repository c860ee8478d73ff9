// A change to the rules of a match.
class Mutator extends Info
	native;
