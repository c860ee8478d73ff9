// Maps name this class. How it differs from its parent is not known.
class GridMover2 extends GridMover;
