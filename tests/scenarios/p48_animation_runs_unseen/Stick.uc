class Stick extends Weapon;
