class Stick extends Inventory;

var travel Stick Twin;
var int Dents;
