class Note extends Object;

var string Text;
var Note Next;
var array<name> Words;
