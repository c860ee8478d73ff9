class Torch extends Weapon;

exec function Kindle() { Log(Name @ "burns"); }
