// Comes before a used slot is written.
class OverwriteQuestion extends Question;

function Agree()
{
	SlotMenu(Parent).Use(Parent.Selected);
}
