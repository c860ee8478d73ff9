// Maps name this class. How it differs from its parent is not known.
class GridResetTrigger extends Trigger;
