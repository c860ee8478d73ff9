// A part of the engine that has its own section in the ini file.
class Subsystem extends Object
	abstract
	native;
